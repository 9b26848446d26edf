#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hudi/view/file_view.h"

namespace lakelet::hudi {

/// What a commit does to one file group of the data table.
struct GroupChange {
  /// Empty for a new group, and `after` for one that is replaced.
  std::optional<FileSlice> before;
  std::optional<FileSlice> after;
  /// Whether keys may have come, and gone.
  bool inserts = false;
  bool deletes = false;
};

/// Every file group, changed or not, by partition.
using GroupChanges = std::map<std::string, std::vector<GroupChange>>;

/// For the partitions that the commit at `time` touches. `view` is of the table without it.
GroupChanges ChangesOfCommit(const FileView& view, const std::string& time,
                             const CommitMetadata& metadata);

/// The whole table, as if one commit had just inserted it.
GroupChanges ChangesFromNothing(const FileView& view);

}  // namespace lakelet::hudi
