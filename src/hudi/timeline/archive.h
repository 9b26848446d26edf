#pragma once

// Completed instants that have left the active timeline. Layout 2 keeps them in an LSM tree of
// Parquet files, and the layouts before it in log files.

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hudi/timeline/commit_metadata.h"
#include "storage/storage.h"

namespace lakelet::hudi {

class Timeline;

/// Reads each file when first needed. Not thread-safe.
class Archive {
 public:
  virtual ~Archive() = default;

  /// At least the instants that were requested from `first` to `last`, or completed at `first` or
  /// later, in any order and perhaps twice.
  virtual std::vector<Instant> Instants(std::string_view first, std::string_view last) = 0;

  /// Of a commit that Instants() has returned.
  virtual CommitMetadata Metadata(const Instant& commit) = 0;

  /// Durably adds completed instants of `active`, given by requested time, and merges small files.
  /// The caller holds the table's lock.
  virtual void Append(const Timeline& active, std::span<const Instant> instants) = 0;
};

std::unique_ptr<Archive> OpenLsmArchive(std::shared_ptr<Storage> storage, std::string folder);
std::unique_ptr<Archive> OpenLogArchive(std::shared_ptr<Storage> storage, std::string folder);

inline std::unique_ptr<Archive> OpenArchive(std::shared_ptr<Storage> storage, std::string folder,
                                            int timeline_layout) {
  return (timeline_layout == 2 ? OpenLsmArchive : OpenLogArchive)(std::move(storage),
                                                                  std::move(folder));
}

}  // namespace lakelet::hudi
