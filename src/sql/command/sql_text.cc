#include "sql/command/sql_text.h"

#include <vector>

#include <arrow/type.h>
#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "sql/dialect/lexer.h"

namespace lakelet::sql {

std::string Backticked(std::string_view name) {
  const std::string quoted = QuoteName(name);
  return quoted.starts_with('`') ? quoted : "`" + quoted + "`";
}

std::string JoinNames(std::span<const std::string> names, std::string_view separator) {
  std::vector<std::string> quoted;
  for (const std::string& name : names) quoted.push_back(Backticked(name));
  return Join(quoted, separator);
}

int RequireColumn(const TableDefinition& table, std::string_view name) {
  const auto column = FindField(table.schema->fields(), name);
  if (!column) Fail(ErrorKind::kInvalid, "table {} has no column {} to write", table.name, name);
  return *column;
}

std::string Stored(std::string_view expression, const arrow::Field& column) {
  return fmt::format("lakelet_store({}, {}, {})", expression, QuoteString(SqlTypeName(column)),
                     QuoteString(column.name()));
}

}  // namespace lakelet::sql
