// Where the sides of a UNION, EXCEPT or INTERSECT hold strings and numbers, Spark reads the strings
// as numbers while DuckDB spells the numbers as strings. No function call is involved that a rule
// could replace, so the bound plan is checked for DuckDB's cast. Ours are all TRY_CASTs.

#include <duckdb/common/exception/binder_exception.hpp>
#include <duckdb/main/config.hpp>
#include <duckdb/planner/bound_statement.hpp>
#include <duckdb/planner/expression/bound_cast_expression.hpp>
#include <duckdb/planner/expression/bound_function_expression.hpp>
#include <duckdb/planner/logical_operator.hpp>
#include <duckdb/planner/planner_extension.hpp>

#include "sql/dialect/binding/binding.h"

namespace lakelet::sql {
namespace {

using duckdb::BoundCastExpression;
using duckdb::LogicalOperatorType;

void CheckColumn(const duckdb::Expression& column) {
  if (!IsString(column.GetReturnType()) || !BoundCastExpression::IsCast(column)) return;
  const auto& cast = column.Cast<duckdb::BoundFunctionExpression>();
  const duckdb::LogicalType source = BoundCastExpression::SourceType(cast);
  const bool is_boolean = source.id() == duckdb::LogicalTypeId::BOOLEAN;
  if (BoundCastExpression::IsTryCast(cast) ||
      !(source.IsNumeric() || source.IsTemporal() || is_boolean))
    return;
  throw duckdb::BinderException(
      "A column of a UNION, EXCEPT or INTERSECT is %s on one side and STRING on another; CAST one "
      "of them",
      source.ToString());
}

void CheckPlan(const duckdb::LogicalOperator& node) {
  const bool is_set_operation = node.type == LogicalOperatorType::LOGICAL_UNION ||
                                node.type == LogicalOperatorType::LOGICAL_EXCEPT ||
                                node.type == LogicalOperatorType::LOGICAL_INTERSECT;
  for (const auto& child : node.children) {
    CheckPlan(*child);
    if (!is_set_operation || child->type != LogicalOperatorType::LOGICAL_PROJECTION) continue;
    for (const Bound& column : child->expressions) CheckColumn(*column);
  }
}

}  // namespace

void RegisterSetOperationCheck(Context& context) {
  duckdb::PlannerExtension extension;
  extension.post_bind_function = [](duckdb::PlannerExtensionInput& /*input*/,
                                    duckdb::BoundStatement& statement) {
    if (statement.plan) CheckPlan(*statement.plan);
  };
  duckdb::PlannerExtension::Register(duckdb::DBConfig::GetConfig(context), std::move(extension));
}

}  // namespace lakelet::sql
