#pragma once

// The meaning of `PARTITION (a = 1, b)` for a table.

#include <string>
#include <string_view>

#include "sql/command/context.h"

namespace lakelet::sql {

/// How Hive spells a null partition value.
inline constexpr std::string_view kNullPartition = "__HIVE_DEFAULT_PARTITION__";

/// The columns that the clause gives values, each with an expression of the column's type.
/// Throws Error (kInvalid) for a column that is repeated or no partition column.
std::vector<std::pair<FieldPtr, std::string>> PartitionExpressions(const TableDefinition& table,
                                                                   const PartitionClause& clause);

/// The same, evaluated.
PartitionSpec EvaluatePartition(const Context& context, const TableDefinition& table,
                                const PartitionClause& clause);

/// Throws Error (kInvalid) unless every column of the clause has a value.
void RequireValues(const PartitionClause& clause);

}  // namespace lakelet::sql
