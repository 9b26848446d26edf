#pragma once

#include <span>

#include "hudi/table_state.h"
#include "table/table_change.h"

namespace lakelet::hudi {

/// Table::Alter. Column changes become one commit that writes no rows; the others change
/// hoodie.properties. Everything is checked before anything is written.
void AlterTable(const TableState& opened, std::span<const TableChange> changes);

}  // namespace lakelet::hudi
