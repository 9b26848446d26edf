#pragma once

// What a query of a table or of its `$audit_log` reads.

#include "paimon/meta/table_state.h"
#include "table/table.h"

namespace lakelet::paimon {

/// The latest rows include the partitions that only `scan.fallback-branch` has.
SnapshotPtr ReadTable(const TableState& table, const ReadOptions& options);

/// The same rows after a column `rowkind`, with the retractions that are still stored.
SnapshotPtr ReadAuditLog(const TableState& table, const ReadOptions& options);

}  // namespace lakelet::paimon
