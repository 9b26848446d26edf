#pragma once

// Queries for what changed in a range of commits. docs/hudi-history.md says what they return.

#include "hudi/schema/table_schema.h"
#include "hudi/table_state.h"
#include "table/table.h"

namespace lakelet::hudi {

/// The view kLatestChanges: the rows at the end of the range that were written within it.
/// Throws Error (kNotFound) if that state has been cleaned.
SnapshotPtr LatestChanges(const TableState& table, const TableSchema& schema,
                          const ReadOptions& options);

/// The view kChangeFeed, with the columns op, ts_ms, before and after. Throws Error: kInvalid
/// unless the table captures changes, kNotFound if a file that the range needs has been cleaned.
SnapshotPtr ChangeFeed(const TableState& table, const TableSchema& schema,
                       const ReadOptions& options);

}  // namespace lakelet::hudi
