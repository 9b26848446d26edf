#pragma once

#include "paimon/meta/table_state.h"

namespace lakelet::paimon {

struct OrphanCount {
  int64_t files = 0;
  int64_t size_bytes = 0;
};

/// Deletes the files in the table's manifest, index, statistics and bucket folders that nothing
/// uses and that were last changed before `older_than`. That must be before the start of every
/// write that is still running. Deletes nothing if a manifest cannot be read.
OrphanCount RemoveOrphans(const TableState& table, TimePoint older_than, bool dry_run);

}  // namespace lakelet::paimon
