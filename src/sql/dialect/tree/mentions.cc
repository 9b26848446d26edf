#include "sql/dialect/tree/mentions.h"

#include <duckdb/parser/expression/columnref_expression.hpp>
#include <duckdb/parser/expression/comparison_expression.hpp>
#include <duckdb/parser/expression/function_expression.hpp>

#include "base/error.h"
#include "base/text.h"
#include "sql/dialect/syntax/syntax.h"
#include "sql/dialect/tree/expressions.h"

namespace lakelet::sql {
namespace {

using duckdb::ExpressionClass;

std::vector<std::string> NameOf(const duckdb::ParsedExpression& name) {
  return duckdb::IdentifiersToStrings(name.Cast<duckdb::ColumnRefExpression>().ColumnNames());
}

/// The first argument of a format's table function: a table's name or its path.
std::vector<std::string> NameIn(const std::string& text, const std::string& format) {
  if (text.find('/') != std::string::npos && text.find('`') == std::string::npos) {
    return {format, text};
  }
  // Paimon takes `t$audit_log` without backticks.
  if (text.find('$') != std::string::npos && text.find('`') == std::string::npos) {
    const std::vector<std::string_view> parts = SplitText(text, '.');
    return {parts.begin(), parts.end()};
  }
  std::vector<std::string> name;
  const std::vector<Token> tokens = Tokenize(text);
  for (size_t at = 0; at + 1 < tokens.size() && tokens[at].IsName(); at += 2) {
    name.push_back(tokens[at].value);
    if (tokens[at + 1].kind == Token::Kind::kEnd) return name;
    if (!tokens[at + 1].Is(".")) break;
  }
  Fail(ErrorKind::kInvalid, "'{}' is neither a table name nor a path", text);
}

TableMention ReadIncremental(ParsedList& arguments, const Evaluator& evaluate) {
  TableMention mention{NameOf(*arguments.at(0)), {.view = ReadOptions::View::kLatestChanges}};
  for (size_t i = 1; i < arguments.size(); ++i) {
    if (arguments[i]->GetExpressionType() != duckdb::ExpressionType::COMPARE_EQUAL) {
      Fail(ErrorKind::kInvalid, "@incr takes 'beginTime' = value and 'endTime' = value");
    }
    auto& option = arguments[i]->Cast<duckdb::ComparisonExpression>();
    const std::string key = ResultName(option.Left());
    std::string value = evaluate(std::move(option.RightMutable()));
    if (EqualsIgnoreCase(key, "beginTime")) {
      mention.options.begin = std::move(value);
    } else if (EqualsIgnoreCase(key, "endTime")) {
      if (!EqualsIgnoreCase(value, "latest")) mention.options.end = std::move(value);
    } else {
      Fail(ErrorKind::kUnsupported, "@incr has no option '{}', only 'beginTime' and 'endTime'",
           key);
    }
  }
  if (mention.options.begin.empty()) {
    Fail(ErrorKind::kInvalid, "{}@incr needs 'beginTime'", Join(mention.name, "."));
  }
  return mention;
}

TableMention ReadTableChanges(ParsedList& arguments, const Evaluator& evaluate) {
  if (arguments.size() != 3 && arguments.size() != 4) {
    Fail(ErrorKind::kInvalid,
         "hudi_table_changes takes a table, 'latest_state' or 'cdc', a start and an optional end");
  }
  TableMention mention{arguments[0]->GetExpressionClass() == ExpressionClass::COLUMN_REF
                           ? NameOf(*arguments[0])
                           : NameIn(evaluate(std::move(arguments[0])), "hudi")};
  const std::string format = ToLower(evaluate(std::move(arguments[1])));
  if (format != "latest_state" && format != "cdc") {
    Fail(ErrorKind::kInvalid, "hudi_table_changes reads 'latest_state' or 'cdc', not '{}'", format);
  }
  mention.options.view =
      format == "cdc" ? ReadOptions::View::kChangeFeed : ReadOptions::View::kLatestChanges;
  mention.options.begin = evaluate(std::move(arguments[2]));
  if (arguments.size() == 4) mention.options.end = evaluate(std::move(arguments[3]));
  return mention;
}

TableMention ReadIncrementalQuery(ParsedList arguments, const Evaluator& evaluate) {
  if (arguments.size() != 3) {
    Fail(ErrorKind::kInvalid,
         "paimon_incremental_query takes a table, and two snapshot ids or two tags");
  }
  return {NameIn(evaluate(std::move(arguments[0])), "paimon"),
          {.view = ReadOptions::View::kLatestChanges,
           .begin = evaluate(std::move(arguments[1])),
           .end = evaluate(std::move(arguments[2]))}};
}

}  // namespace

std::optional<TableMention> ReadHistoryMention(duckdb::ParsedExpression& call,
                                               const Evaluator& evaluate) {
  const std::string name = CalledName(call);
  if (name == "paimon_incremental_query") {
    return ReadIncrementalQuery(TakeArguments(call.Cast<duckdb::FunctionExpression>()), evaluate);
  }
  if (name != kAsOfMarker && name != kIncrementalMarker && name != "hudi_table_changes") {
    return std::nullopt;
  }
  ParsedList arguments = TakeArguments(call.Cast<duckdb::FunctionExpression>());
  if (name == kIncrementalMarker) return ReadIncremental(arguments, evaluate);
  if (name != kAsOfMarker) return ReadTableChanges(arguments, evaluate);
  if (arguments.size() != 3) Fail(ErrorKind::kInvalid, "AS OF takes one point in history");
  return TableMention{NameOf(*arguments[0]),
                      {.as_of = evaluate(std::move(arguments[2])),
                       .as_of_is_time = evaluate(std::move(arguments[1])) == "time"}};
}

}  // namespace lakelet::sql
