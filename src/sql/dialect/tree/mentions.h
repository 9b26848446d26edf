#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sql/dialect/dialect.h"
#include "sql/dialect/tree/parsed.h"

namespace lakelet::sql {

/// Gives the value of a constant expression as text.
using Evaluator = std::function<std::string(Parsed)>;

/// The mention that a table function stands for: AS OF, `@incr` or `hudi_table_changes`.
/// Leaves any other call untouched.
std::optional<TableMention> ReadHistoryMention(duckdb::ParsedExpression& call,
                                               const Evaluator& evaluate);

}  // namespace lakelet::sql
