#pragma once

// Pieces of the Spark-dialect text that statements are lowered to.

#include <span>
#include <string>
#include <string_view>

#include "table/table.h"

namespace lakelet::sql {

/// A name in backticks, so that it may be a keyword too.
std::string Backticked(std::string_view name);

/// The names, each in backticks.
std::string JoinNames(std::span<const std::string> names, std::string_view separator);

/// The position of a column that a statement writes. Throws Error (kInvalid) if there is none.
int RequireColumn(const TableDefinition& table, std::string_view name);

/// The expression as a value of the column, or an error that names the column.
std::string Stored(std::string_view expression, const arrow::Field& column);

}  // namespace lakelet::sql
