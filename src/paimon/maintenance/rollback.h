#pragma once

#include "paimon/commit/table_lock.h"

namespace lakelet::paimon {

/// Makes `target`, which a snapshot file or a tag holds, the latest snapshot, and deletes the later
/// snapshots and their tags. Returns the id that was the latest. The schema stays. So do the later
/// data files, for running queries, until they are removed as orphans.
///
/// If it is interrupted, the table is at one of its snapshots, and it can be run again.
int64_t RollBack(const TableState& table, const SnapshotInfo& target, const TableLock& lock);

}  // namespace lakelet::paimon
