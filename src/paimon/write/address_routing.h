#pragma once

#include "paimon/read/table_snapshot.h"
#include "paimon/write/incoming_rows.h"

namespace lakelet::paimon {

/// Turns `routes.addressed` into the edits, removed rows and new rows of buckets, and counts them.
void RouteAddresses(const TableState& table, const TableSnapshot& snapshot, Routes& routes);

}  // namespace lakelet::paimon
