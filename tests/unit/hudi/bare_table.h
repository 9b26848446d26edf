#pragma once

// A Hudi table whose files hold no rows, for testing timelines, views, commits and services.

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "hudi/commit/pending_write.h"
#include "hudi/services/clean.h"
#include "hudi/view/file_view.h"
#include "support/faulty_storage.h"
#include "support/temp_folder.h"

namespace lakelet::hudi {

/// Starts at the present, since files carry real times, and moves only when told to.
class HandClock final : public Clock {
 public:
  [[nodiscard]] TimePoint Now() const override { return now_; }
  void Sleep(std::chrono::milliseconds duration) override { now_ = Now() + duration; }

 private:
  std::atomic<TimePoint> now_ = SystemClock()->Now();
};

/// A write that has begun. A group's partition is the first letter of its id.
class BareWrite {
 public:
  BareWrite(const TableState& table, Action action);
  BareWrite(const TableState& table, const Instant& plan, const TableLock* held = nullptr);

  BareWrite& Base(const std::string& file_id);
  BareWrite& Log(const std::string& file_id);
  BareWrite& Replace(const std::string& file_id);
  /// Returns the instant's time.
  std::string Commit(const ConflictScope& scope = {});

  [[nodiscard]] const std::string& time() const { return pending_.time(); }

  CommitMetadata metadata;

 private:
  TableState table_;
  PendingWrite pending_;
};

class BareTable {
 public:
  explicit BareTable(int version);

  [[nodiscard]] TableState Load() const { return LoadTable(environment, path); }
  [[nodiscard]] BareWrite Begin(Action action = Action::kDeltaCommit) const {
    return {Load(), action};
  }

  /// Each live group as `id:base+log+log`, where a file goes by the write that made it, and
  /// writes are numbered in `names` from 1.
  [[nodiscard]] std::string Describe(const std::vector<std::string>& names,
                                     ViewOptions options = {}) const;

  /// The paths of all data files, or of all files, relative to the table and sorted.
  [[nodiscard]] std::vector<std::string> DataFiles() const;
  [[nodiscard]] std::vector<std::string> AllFiles() const;

  [[nodiscard]] Instant ScheduleCompaction() const;
  [[nodiscard]] Instant ScheduleClustering() const;
  void Compact(const Instant& plan) const;
  void Clean(const Options& settings = {}, Trigger trigger = Trigger::kUser) const;
  /// Leaves two commits active where it can, whatever the cleaner retains.
  void Archive() const;

  /// Calls `action(table, lock)` on the current state.
  template <typename Function>
  auto Locked(const Function& action, const Options& settings = {}) const {
    Environment configured = environment;
    configured.settings = Overlay(configured.settings, settings);
    const TableLock lock(configured, path);
    TableState table = LoadTable(configured, path);
    return action(table, lock);
  }

  testing::TempFolder folder;
  std::string path = folder / "t";
  std::shared_ptr<testing::FaultyStorage> storage = std::make_shared<testing::FaultyStorage>();
  std::shared_ptr<HandClock> clock = std::make_shared<HandClock>();
  Environment environment = DefaultEnvironment();
};

Options BareProperties(int version);

/// Adds a block of `instant` to the end of a log, as Java does on file systems that can append.
void AppendBareBlock(const std::string& path, const std::string& instant);

}  // namespace lakelet::hudi
