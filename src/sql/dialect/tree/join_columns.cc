#include "sql/dialect/tree/join_columns.h"

#include <algorithm>

#include <duckdb/parser/expression/columnref_expression.hpp>
#include <duckdb/parser/expression/star_expression.hpp>
#include <duckdb/parser/query_node/select_node.hpp>
#include <duckdb/parser/tableref/basetableref.hpp>
#include <duckdb/parser/tableref/joinref.hpp>

#include "base/error.h"
#include "sql/dialect/tree/parsed.h"

namespace lakelet::sql {
namespace {

using Names = std::vector<duckdb::Identifier>;

/// The outermost join's columns come first.
void CollectJoinColumns(const duckdb::TableRef& ref, bool is_leftmost, Names& names) {
  if (ref.type != duckdb::TableReferenceType::JOIN) return;
  const auto& join = ref.Cast<duckdb::JoinRef>();
  if (join.ref_type == duckdb::JoinRefType::NATURAL) {
    Fail(ErrorKind::kUnsupported,
         "SELECT * over a NATURAL JOIN is not supported; use USING, or name the columns");
  }
  for (const auto& name : join.using_columns) {
    if (std::ranges::find(names, name) != names.end()) continue;
    if (!is_leftmost) {
      Fail(ErrorKind::kUnsupported,
           "SELECT * is not supported where other tables precede a join with USING; name the "
           "columns");
    }
    names.push_back(name);
  }
  CollectJoinColumns(*join.left, is_leftmost, names);
  CollectJoinColumns(*join.right, false, names);
}

bool IsCalled(const duckdb::TableRef& ref, const duckdb::Identifier& name) {
  const bool is_table = ref.type == duckdb::TableReferenceType::BASE_TABLE;
  return name ==
         (ref.alias.empty() && is_table ? ref.Cast<duckdb::BaseTableRef>().Table() : ref.alias);
}

/// Those of the join that has `table` as one of its sides.
void CollectJoinColumnsOf(const duckdb::TableRef& ref, const duckdb::Identifier& table,
                          Names& names) {
  if (ref.type != duckdb::TableReferenceType::JOIN) return;
  const auto& join = ref.Cast<duckdb::JoinRef>();
  for (const auto* side : {join.left.get(), join.right.get()}) {
    if (IsCalled(*side, table)) names.assign(join.using_columns.begin(), join.using_columns.end());
    CollectJoinColumnsOf(*side, table, names);
  }
}

/// Takes the join columns out of a star, and adds them to `items`.
void TakeJoinColumns(duckdb::StarExpression& star, const duckdb::TableRef& from,
                     ParsedList& items) {
  // REPLACE and RENAME are DuckDB's own.
  if (!star.ReplaceList().empty() || !star.RenameList().empty()) return;
  const duckdb::Identifier& table = star.RelationName();
  Names names;
  table.empty() ? CollectJoinColumns(from, true, names) : CollectJoinColumnsOf(from, table, names);
  for (const auto& name : names) {
    if (!star.ExcludeListMutable().emplace(name).second) continue;
    auto column = duckdb::make_uniq<duckdb::ColumnRefExpression>(name);
    if (!table.empty()) column->ColumnNamesMutable() = {table, name};
    items.push_back(std::move(column));
  }
}

}  // namespace

void PutJoinColumnsFirst(duckdb::SelectNode& select) {
  ParsedList items;
  for (Parsed& item : select.select_list) {
    if (duckdb::StarExpression::IsStar(*item)) {
      TakeJoinColumns(item->Cast<duckdb::StarExpression>(), *select.from_table, items);
    }
    items.push_back(std::move(item));
  }
  select.select_list = std::move(items);
}

}  // namespace lakelet::sql
