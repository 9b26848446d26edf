#pragma once

#include "paimon/meta/table_state.h"
#include "paimon/read/merge.h"
#include "table/table.h"

namespace lakelet::paimon {

/// What changed after `options.begin`, up to `options.end`, in the schema of a TableSnapshot.
///
/// Between two snapshot ids these are the records of the changelog, or of the appended files if
/// the table produces none, unmerged. Between two tags they are the rows that differ.
SnapshotPtr ReadChanges(const TableState& table, const ReadOptions& options,
                        Retractions retractions);

}  // namespace lakelet::paimon
