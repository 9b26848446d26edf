#pragma once

// Asking the data what a table's settings leave open about its keys.

#include <optional>

#include "hudi/keys/index.h"
#include "hudi/keys/partition_paths.h"
#include "hudi/read/table_snapshot.h"

namespace lakelet::hudi {

/// Keys spelled as the stored ones are. Empty for a table whose keys are generated.
std::optional<RecordKeys> LearnRecordKeys(const TableSnapshot& snapshot);

/// For a table that names no key fields. Throws Error (kUnsupported) if its rows have keys all the
/// same, as Java's plain client and older Flink leave them: appending would double those.
void RequireGeneratedKeys(const TableSnapshot& snapshot);

/// Throws Error (kUnsupported) if stored rows were filed under times in another zone or unit.
void CheckTimeFolders(const TableSnapshot& snapshot, const PartitionPaths& paths);

/// The table's index, checked against the file ids and a stored key of these partitions' slices,
/// or of another partition's if they have none.
Index LearnIndex(const TableSnapshot& snapshot, const std::vector<std::string>& partitions);

}  // namespace lakelet::hudi
