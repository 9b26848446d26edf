#pragma once

#include "paimon/meta/table_schema.h"
#include "table/table_change.h"

namespace lakelet::paimon {

/// Applies a clause to the columns, and to the keys and options that name them. Other clauses
/// change nothing. Throws Error, naming the column and `table`, for what Paimon does not allow.
void ChangeColumns(const TableChange& change, const std::string& table, TableSchema& schema);

}  // namespace lakelet::paimon
