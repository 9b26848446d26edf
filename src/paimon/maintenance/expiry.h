#pragma once

// Snapshot files go first, oldest first, and then what only they used. So every snapshot that
// exists is whole, and an interrupted run leaves nothing worse than orphan files.

#include "paimon/commit/table_lock.h"
#include "paimon/maintenance/retention.h"

namespace lakelet::paimon {

/// Expires the snapshots that neither `retention` nor a consumer keeps, and with them the tags
/// whose time is up. Spares the files of other tags and of branches. Returns how many snapshots
/// went. `lock` is the table's, if the caller holds it. When nothing is due, it reads three small
/// files at most.
int64_t ExpireSnapshots(const TableState& table, const Retention& retention, const TableLock* lock);

}  // namespace lakelet::paimon
