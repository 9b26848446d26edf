#pragma once

// A table's metadata as rows, in the columns of Paimon 2.1's system tables.

#include <string_view>

#include "paimon/meta/table_state.h"

namespace lakelet::paimon {

/// Gives the rows of a system table. Those about files describe `table.latest`.
using SystemTable = BatchPtr (*)(const TableState& table);

/// Such as `snapshots`. Null if there is none of that name.
SystemTable FindSystemTable(std::string_view name);

}  // namespace lakelet::paimon
