#include "sql/command/sql_text.h"

#include <vector>

#include <arrow/type.h>
#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "sql/dialect/lexer.h"

namespace lakelet::sql {
namespace {

/// Without the declarations of TINYINT and SMALLINT on what a format stores as INT.
FieldPtr Widened(const FieldPtr& field) {
  const arrow::DataType& type = *field->type();
  arrow::FieldVector parts;
  for (const FieldPtr& part : type.fields()) parts.push_back(Widened(part));
  switch (type.id()) {
    case arrow::Type::INT32:
      return field->RemoveMetadata();
    case arrow::Type::LIST:
      return field->WithType(arrow::list(parts[0]));
    case arrow::Type::MAP:
      return field->WithType(std::make_shared<arrow::MapType>(parts[0]));
    case arrow::Type::STRUCT:
      return field->WithType(arrow::struct_(parts));
    default:
      return field;
  }
}

}  // namespace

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
  const auto store = [&](std::string_view value, const std::string& type) {
    return fmt::format("lakelet_store({}, {}, {})", value, QuoteString(type),
                       QuoteString(column.name()));
  };
  const std::string declared = SqlTypeName(column);
  const std::string stored = SqlTypeName(*Widened(column.Copy()));
  const std::string checked = store(expression, declared);
  return stored == declared ? checked : store(checked, stored);
}

}  // namespace lakelet::sql
