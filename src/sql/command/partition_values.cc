#include "sql/command/partition_values.h"

#include <algorithm>
#include <set>

#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "sql/command/sql_text.h"
#include "sql/command/statement_tables.h"
#include "sql/dialect/lexer.h"
#include "table/conform.h"

namespace lakelet::sql {

std::vector<std::pair<FieldPtr, std::string>> PartitionExpressions(const TableDefinition& table,
                                                                   const PartitionClause& clause) {
  std::vector<std::pair<FieldPtr, std::string>> expressions;
  std::set<int> seen;
  for (const PartitionItem& item : clause) {
    const auto index = FindField(table.schema->fields(), item.column);
    const FieldPtr field = index ? table.schema->field(*index) : nullptr;
    if (!index || std::ranges::count(table.partition_columns, field->name()) == 0) {
      Fail(ErrorKind::kInvalid, "{} is not a partition column of table {}", item.column,
           table.name);
    }
    if (!seen.insert(*index).second) {
      Fail(ErrorKind::kInvalid, "PARTITION names {} twice", item.column);
    }
    if (item.value.empty()) continue;
    // As in Spark, the value passes through text, so `a = '1'` and `a = 1` are the same.
    const bool is_null = Tokenize(item.value).front().value == kNullPartition;
    const std::string text = fmt::format("CAST(({}) AS STRING)", is_null ? "NULL" : item.value);
    expressions.emplace_back(field, Stored(text, *field));
  }
  return expressions;
}

PartitionSpec EvaluatePartition(const Context& context, const TableDefinition& table,
                                const PartitionClause& clause) {
  PartitionSpec spec;
  for (const auto& [field, expression] : PartitionExpressions(table, clause)) {
    const BatchPtr row = context.engine->Evaluate(QueryOf(context, "SELECT " + expression));
    const ArrayPtr value = Conform(row->column(0), *row->schema()->field(0), *field);
    spec.emplace_back(field->name(), ValueAt(*value, 0));
  }
  return spec;
}

void RequireValues(const PartitionClause& clause) {
  for (const PartitionItem& item : clause) {
    if (item.value.empty()) {
      Fail(ErrorKind::kInvalid, "the partition column {} needs a value", item.column);
    }
  }
}

}  // namespace lakelet::sql
