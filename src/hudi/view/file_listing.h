#pragma once

#include <memory>
#include <string>
#include <vector>

#include "hudi/table_state.h"

namespace lakelet::hudi {

/// Where the names of partitions and files come from. It may name more than is committed.
/// Thread-safe.
class FileListing {
 public:
  virtual ~FileListing() = default;

  /// Paths relative to the base path, sorted. An unpartitioned table's one partition is "".
  [[nodiscard]] virtual std::vector<std::string> Partitions() const = 0;

  /// Names and sizes, in any order; none for a partition that does not exist.
  [[nodiscard]] virtual std::vector<FileInfo> Files(const std::string& partition) const = 0;
};

/// Finds partitions by their metadata files, without listing the files in them.
std::shared_ptr<const FileListing> StorageListing(const TableState& table);

}  // namespace lakelet::hudi
