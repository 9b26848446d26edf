// Binds a rule's body around arguments that are already bound.

#include <algorithm>

#include <duckdb/execution/expression_executor.hpp>
#include <duckdb/function/function_binder.hpp>
#include <duckdb/parser/expression/list.hpp>
#include <duckdb/planner/binder.hpp>
#include <duckdb/planner/expression/bound_cast_expression.hpp>
#include <duckdb/planner/expression/bound_constant_expression.hpp>
#include <duckdb/planner/expression_binder.hpp>
#include <duckdb/planner/expression_iterator.hpp>

#include "sql/dialect/binding/binding.h"

namespace lakelet::sql {
namespace {

using duckdb::BindResult;
using duckdb::ExpressionClass;
using duckdb::FunctionExpression;

/// Keeps nested calls that repeat their arguments from growing exponentially.
constexpr size_t kMaxCopiedNodes = 200;

class BodyBinder : public duckdb::ExpressionBinder {
 public:
  BodyBinder(duckdb::Binder& parent, BoundList& arguments)
      : ExpressionBinder(parent, parent.context), arguments_(arguments) {}

  Bound BindOrThrow(Parsed& body) {
    BindResult result = Bind(body, 0);
    if (result.HasError()) result.error.Throw();
    return std::move(result.expression);
  }

  /// Replaces each `CASE WHEN known(..)` by the branch that applies.
  void Decide(Parsed& node) {
    while (IsDecidable(*node)) {
      auto& choice = node->Cast<duckdb::CaseExpression>();
      auto& checks = choice.CaseChecksMutable();
      if (IsKnownTrue(TakeArguments(checks[0].when_expr->Cast<FunctionExpression>()).at(0))) {
        node = Parsed(std::move(checks[0].then_expr));
      } else if (checks.size() == 1) {
        node = Parsed(std::move(choice.ElseMutable()));
      } else {
        checks.erase(checks.begin());
      }
    }
    for (Parsed& child : node->ChildrenMutable()) Decide(child);
  }

 protected:
  BindResult BindExpression(Parsed& node, duckdb::idx_t depth, bool root) override {
    const auto position = PlaceholderOf(*node);
    if (!position) return ExpressionBinder::BindExpression(node, depth, root);
    Bound& argument = arguments_.at(*position);
    if (!argument) throw duckdb::BinderException("A subquery cannot be this function's argument");
    // Subqueries cannot be copied.
    return BindResult(argument->HasSubquery() ? std::move(argument) : argument->Copy());
  }

 private:
  static bool IsDecidable(const duckdb::ParsedExpression& node) {
    return node.GetExpressionClass() == ExpressionClass::CASE &&
           CalledName(*node.Cast<duckdb::CaseExpression>().CaseChecks()[0].when_expr) == "known";
  }

  [[nodiscard]] bool IsConstant(const duckdb::ParsedExpression& node) const {
    if (const auto position = PlaceholderOf(node)) return arguments_.at(*position)->IsFoldable();
    bool constant = true;
    for (const auto& child : node.Children()) constant = constant && IsConstant(child);
    return constant;
  }

  bool IsKnownTrue(Parsed& condition) {
    if (!IsConstant(*condition)) return false;
    const auto value = ConstantOf(context, *BindOrThrow(condition));
    return value && !value->IsNull() && value->GetValue<bool>();
  }

  BoundList& arguments_;
};

void CountUses(const duckdb::ParsedExpression& node, std::vector<size_t>& uses) {
  if (const auto position = PlaceholderOf(node)) ++uses.at(*position);
  for (const auto& child : node.Children()) CountUses(child, uses);
}

size_t CountNodes(const duckdb::Expression& expression) {
  size_t count = 1;
  duckdb::ExpressionIterator::EnumerateChildren(
      expression, [&](const duckdb::Expression& child) { count += CountNodes(child); });
  return count;
}

void ReadFromRow(Parsed& node, const BoundList& arguments) {
  const auto position = PlaceholderOf(*node);
  for (Parsed& child : node->ChildrenMutable()) ReadFromRow(child, arguments);
  if (!position || arguments[*position]->IsFoldable()) return;
  node = MakeDuckCall(
      "struct_extract",
      ListOf<Parsed>(duckdb::make_uniq<duckdb::ColumnRefExpression>("arguments"),
                     duckdb::ConstantExpression::Integer(static_cast<int64_t>(*position) + 1)));
}

/// `list_transform([row($1, ..)], lambda arguments: body)[1]`
Parsed EvaluatingOnce(Parsed body, const BoundList& arguments) {
  ReadFromRow(body, arguments);
  ParsedList all;
  for (size_t i = 0; i < arguments.size(); ++i) all.push_back(MakePlaceholder(i));
  Parsed rows = MakeDuckCall("list_value", ListOf(MakeDuckCall("row", std::move(all))));
  Parsed results = MakeDuckCall(
      "list_transform",
      ListOf(std::move(rows), duckdb::make_uniq<duckdb::LambdaExpression>(
                                  duckdb::vector<std::string>{"arguments"}, std::move(body))));
  return MakeDuckCall("list_extract",
                      ListOf(std::move(results), duckdb::ConstantExpression::Integer(1)));
}

}  // namespace

Bound BindBody(Context& context, Parsed body, BoundList arguments) {
  const auto parent = duckdb::Binder::CreateBinder(context);
  BodyBinder binder(*parent, arguments);
  binder.Decide(body);
  std::vector<size_t> uses(arguments.size());
  CountUses(*body, uses);
  bool evaluates_once = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    Bound& argument = arguments[i];
    if (uses[i] < 2) continue;
    const bool is_large = uses[i] * CountNodes(*argument) > kMaxCopiedNodes;
    if (auto value = is_large ? ConstantOf(context, *argument) : std::nullopt) {
      argument = MakeConstant(*std::move(value));
    } else if (is_large || argument->HasSubquery() || argument->IsVolatile()) {
      evaluates_once = true;
    }
  }
  if (evaluates_once) body = EvaluatingOnce(std::move(body), arguments);
  return binder.BindOrThrow(body);
}

Bound BindBody(Context& context, std::string_view body, BoundList arguments) {
  return BindBody(context, ParseBody(context, body), std::move(arguments));
}

Bound BindDuck(Context& context, std::string_view name, BoundList arguments) {
  const bool is_operator = std::isalpha(static_cast<unsigned char>(name.front())) == 0;
  return duckdb::FunctionBinder(context).BindScalarFunction(duckdb::Identifier::DefaultSchema(),
                                                            duckdb::Identifier(name),
                                                            std::move(arguments), is_operator);
}

Bound MakeConstant(duckdb::Value value) {
  return duckdb::make_uniq<duckdb::BoundConstantExpression>(std::move(value));
}

Bound DuckCast(Context& context, Bound value, const duckdb::LogicalType& type) {
  return duckdb::BoundCastExpression::AddCastToType(context, std::move(value), type);
}

std::optional<duckdb::Value> ConstantOf(Context& context, const duckdb::Expression& expression) {
  if (expression.GetExpressionClass() == ExpressionClass::BOUND_CONSTANT) {
    return expression.Cast<duckdb::BoundConstantExpression>().GetValue();
  }
  duckdb::Value value;
  if (!expression.IsFoldable() ||
      !duckdb::ExpressionExecutor::TryEvaluateScalar(context, expression, value)) {
    return std::nullopt;
  }
  return value;
}

std::string ConstantText(Context& context, const duckdb::Expression& expression,
                         std::string_view what) {
  const auto value = ConstantOf(context, expression);
  if (!value || value->IsNull() || !IsString(value->type())) {
    throw duckdb::BinderException("%s must be a constant string", std::string(what));
  }
  return duckdb::StringValue::Get(*value);
}

}  // namespace lakelet::sql
