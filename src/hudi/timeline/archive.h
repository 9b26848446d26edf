#pragma once

// Completed instants that have left the active timeline. Layout 2 keeps them in an LSM tree of
// Parquet files, and the layouts before it in log files.

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "hudi/timeline/instant.h"
#include "storage/storage.h"

namespace lakelet::hudi {

class Timeline;

/// Reads each file when first needed. Not thread-safe.
class Archive {
 public:
  virtual ~Archive() = default;

  /// At least the instants that were requested from `first` to `last`, in any order and perhaps
  /// twice.
  virtual std::vector<Instant> Instants(std::string_view first, std::string_view last) = 0;

  /// The record in the completed file of a commit or a clean. Throws Error (kNotFound).
  virtual nlohmann::json Record(const Instant& instant) = 0;

  /// Durably adds completed instants of `active`, given by requested time, and merges small files.
  /// The caller holds the table's lock.
  virtual void Append(const Timeline& active, std::span<const Instant> instants) = 0;
};

std::unique_ptr<Archive> OpenArchive(std::shared_ptr<Storage> storage, std::string folder,
                                     int timeline_layout);

// The two layouts, and what they share.
std::unique_ptr<Archive> OpenLsmArchive(std::shared_ptr<Storage> storage, std::string folder);
std::unique_ptr<Archive> OpenLogArchive(std::shared_ptr<Storage> storage, std::string folder);
Instant ArchivedInstant(std::string_view time, Action action, std::string_view completion_time);
[[noreturn]] void FailNotArchived(const Instant& instant, std::string_view folder);

}  // namespace lakelet::hudi
