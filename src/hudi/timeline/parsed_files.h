#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "base/clock.h"

namespace lakelet::hudi {

/// Remembers what was parsed from timeline files, for as long as their size and time of
/// modification stay the same, so that each statement parses only the commits that are new to the
/// process. Forgets everything once the files add up to more than the budget. Thread-safe.
template <typename Parsed>
class ParsedFiles {
 public:
  template <typename Parse>
  std::shared_ptr<const Parsed> Get(const std::string& path, int64_t size_bytes, TimePoint modified,
                                    const Parse& parse) {
    std::unique_lock lock(mutex_);
    if (const auto found = entries_.find(path); found != entries_.end()) {
      const Entry& entry = found->second;
      if (entry.size_bytes == size_bytes && entry.modified == modified) return entry.parsed;
    }
    lock.unlock();
    auto parsed = std::make_shared<const Parsed>(parse());
    lock.lock();
    total_bytes_ += size_bytes + static_cast<int64_t>(path.size());
    if (total_bytes_ > kBudgetBytes) {
      entries_.clear();
      total_bytes_ = size_bytes;
    }
    entries_.insert_or_assign(path, Entry{size_bytes, modified, parsed});
    return parsed;
  }

 private:
  static constexpr int64_t kBudgetBytes = int64_t{32} << 20;

  struct Entry {
    int64_t size_bytes = 0;
    TimePoint modified;
    std::shared_ptr<const Parsed> parsed;
  };

  std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  int64_t total_bytes_ = 0;
};

}  // namespace lakelet::hudi
