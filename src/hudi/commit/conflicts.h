#pragma once

#include <set>
#include <string>

#include "hudi/table_state.h"

namespace lakelet::hudi {

/// What a write relied on, besides the file groups that it writes or replaces.
struct ConflictScope {
  /// Partitions that it read, looked keys up in or overwrites. Any change to their rows conflicts.
  std::set<std::string> partitions;
  /// The same for every partition, those that do not exist yet included.
  bool all_partitions = false;
  /// File ids start with a bucket number, and a partition has one group for each.
  bool bucketed = false;
};

/// Throws Error (kConflict) if `metadata`, worked out from `read`, cannot be committed on top of
/// `current` as the instant `ours`.
void CheckConflicts(const TableState& read, const TableState& current, const Instant& ours,
                    const CommitMetadata& metadata, const ConflictScope& scope);

}  // namespace lakelet::hudi
