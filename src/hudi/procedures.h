#pragma once

#include <string_view>
#include <vector>

#include "hudi/table_state.h"
#include "table/table.h"

namespace lakelet::hudi {

/// What Format::Procedures() and Table::Call() do for Hudi.
std::vector<Procedure> ListProcedures();
BatchPtr CallProcedure(const TableState& table, std::string_view name, const Options& arguments);

}  // namespace lakelet::hudi
