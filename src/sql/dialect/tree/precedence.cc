#include <algorithm>

#include <duckdb/parser/expression/columnref_expression.hpp>
#include <duckdb/parser/expression/function_expression.hpp>

#include "sql/dialect/tree/expressions.h"

namespace lakelet::sql {
namespace {

struct MarkedOperator {
  std::string depth;
  std::string symbol;
};

Parsed& Operand(duckdb::ParsedExpression& call, size_t position) {
  return call.Cast<duckdb::FunctionExpression>()
      .GetArgumentsMutable()[position]
      .GetExpressionMutable();
}

bool IsCarrier(const duckdb::ParsedExpression& expression) {
  const std::string name = CalledName(expression);
  return (name == "&" || name == "+") &&
         expression.Cast<duckdb::FunctionExpression>().GetArguments().size() == 2;
}

/// Recognizes `(left & marker) & right`.
std::optional<MarkedOperator> FindMarker(duckdb::ParsedExpression& expression) {
  if (!IsCarrier(expression) || !IsCarrier(*Operand(expression, 0))) return std::nullopt;
  const auto& marker = *Operand(*Operand(expression, 0), 1);
  if (marker.GetExpressionClass() != duckdb::ExpressionClass::COLUMN_REF) return std::nullopt;
  const auto text = Unmarked(marker.Cast<duckdb::ColumnRefExpression>().GetColumnName());
  if (!text) return std::nullopt;
  const size_t space = text->find(' ');
  return MarkedOperator{text->substr(0, space), text->substr(space + 1)};
}

/// Higher binds tighter.
size_t Rank(std::string_view symbol) {
  return symbol == "||" ? 4 : std::min<size_t>(std::string_view("|^&").find(symbol), 3);
}

/// Operands and the operators between them, the rightmost first.
struct Chain {
  ParsedList operands;
  std::vector<std::string> symbols;
};

Parsed Group(Chain& chain, size_t lowest_rank) {
  Parsed left = std::move(chain.operands.back());
  chain.operands.pop_back();
  while (!chain.symbols.empty() && Rank(chain.symbols.back()) >= lowest_rank) {
    const std::string symbol = std::move(chain.symbols.back());
    chain.symbols.pop_back();
    left = MakeDuckCall(symbol, ListOf(std::move(left), Group(chain, Rank(symbol) + 1)));
    left->Cast<duckdb::FunctionExpression>().IsOperatorMutable() = true;
  }
  return left;
}

}  // namespace

void RestoreOperators(Parsed& expression) {
  const auto outermost = FindMarker(*expression);
  if (!outermost) {
    for (Parsed& child : expression->ChildrenMutable()) RestoreOperators(child);
    return;
  }
  const duckdb::Identifier alias = expression->GetAlias();
  Chain chain;
  for (auto marker = outermost; marker && marker->depth == outermost->depth;
       marker = FindMarker(*expression)) {
    chain.symbols.push_back(marker->symbol);
    chain.operands.push_back(std::move(Operand(*expression, 1)));
    expression = Parsed(std::move(Operand(*Operand(*expression, 0), 0)));
  }
  chain.operands.push_back(std::move(expression));
  for (Parsed& operand : chain.operands) RestoreOperators(operand);
  expression = Group(chain, 0);
  expression->SetAlias(alias);
}

}  // namespace lakelet::sql
