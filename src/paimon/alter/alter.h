#pragma once

#include <span>

#include "paimon/meta/table_state.h"
#include "table/table_change.h"

namespace lakelet::paimon {

/// Applies all the changes, as one new schema file, or none. No data file is touched.
void AlterTable(const TableState& table, std::span<const TableChange> changes);

}  // namespace lakelet::paimon
