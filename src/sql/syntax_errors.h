#pragma once

#include <string_view>

#include "base/error.h"
#include "sql/statement/statement.h"

namespace lakelet::sql {

class Engine;

/// A write runs as a query made of the user's fragments, so DuckDB's syntax errors point into a
/// text that the user never saw. After such an error, this parses each fragment alone, and throws
/// the first error found with its place in `text`, from which the statement was parsed.
void BlameFragment(Engine& engine, const Error& error, const Statement& statement,
                   std::string_view text);

}  // namespace lakelet::sql
