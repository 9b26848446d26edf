#pragma once

#include <string_view>
#include <vector>

#include "paimon/meta/table_state.h"
#include "table/table.h"

namespace lakelet::paimon {

/// What Format::Procedures() and Table::Call() do for Paimon.
std::vector<Procedure> ListProcedures();
BatchPtr CallProcedure(const TableState& table, std::string_view name, const Options& arguments);

}  // namespace lakelet::paimon
