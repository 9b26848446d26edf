#include "sql/dialect/syntax/syntax.h"

#include <cctype>

namespace lakelet::sql {
namespace {

using Kind = Token::Kind;

/// Whether a word that DuckDB reserves, and Spark does not, is used as a name.
bool IsKeywordAsName(const EditedQuery& query, size_t at) {
  const bool reserved = query.IsAny(
      at,
      {"analyse",   "analyze",      "anti",    "array",      "asc",     "asof",     "at",
       "binary",    "by",           "check",   "collation",  "column",  "columns",  "constraint",
       "create",    "default",      "desc",    "describe",   "do",      "end",      "fetch",
       "foreign",   "freeze",       "full",    "generated",  "glob",    "group",    "initially",
       "lambda",    "left",         "limit",   "map",        "offset",  "only",     "order",
       "overlaps",  "pivot",        "placing", "positional", "primary", "qualify",  "references",
       "returning", "right",        "semi",    "show",       "similar", "struct",   "summarize",
       "table",     "to",           "tuple",   "unique",     "unpack",  "variadic", "verbose",
       "window",    "authorization"});
  if (!reserved || !ExpectsOperand(query, at)) return false;
  const Token& next = query[at + 1];
  if (next.kind == Kind::kSymbol) return !query.IsAny(at + 1, {"(", "[", "{"});
  return next.kind == Kind::kEnd ||
         query.IsAny(at + 1,
                     {"from",  "as",    "is",    "in",     "not",   "like",  "rlike", "between",
                      "and",   "or",    "asc",   "desc",   "when",  "then",  "else",  "end",
                      "where", "group", "order", "having", "limit", "union", "join",  "on"});
}

/// Whether a word is an alias for which DuckDB, unlike Spark, wants AS.
bool IsKeywordAsAlias(const EditedQuery& query, size_t at) {
  return (query.IsAny(at + 1, {",", "from", ")"}) || at + 1 == query.size()) &&
         !ExpectsOperand(query, at) && !query[at - 2].Is("interval") &&
         query.IsAny(at,
                     {"year",    "years",  "quarter", "month",     "months",    "week",    "weeks",
                      "day",     "days",   "hour",    "hours",     "minute",    "minutes", "second",
                      "seconds", "filter", "char",    "character", "precision", "offset",  "to"});
}

/// DuckDB takes only one name before `.*`.
void EditQualifiedStar(EditedQuery& query, size_t at) {
  if (!query[at].IsName() || query[at - 1].Is(".") || !query[at + 1].Is(".")) return;
  std::string name = std::string(kMarker) + query[at].value;
  size_t end = at + 1;
  for (; query[end].Is(".") && query[end + 1].IsName(); end += 2)
    name += kNameSeparator + query[end + 1].value;
  if (end > at + 1 && query.Sees(end, {".", "*"})) query.Replace(at, end, DuckName(name));
}

void EditName(EditedQuery& query, size_t at) {
  const Token& token = query[at];
  if (token.kind == Kind::kQuotedName ||
      (token.kind == Kind::kWord &&
       (std::isdigit(static_cast<unsigned char>(token.text.front())) != 0 ||
        IsKeywordAsName(query, at) || IsKeywordAsAlias(query, at)))) {
    query.Replace(at, DuckName(token.value));
  }
}

}  // namespace

bool ExpectsOperand(const EditedQuery& query, size_t at) {
  if (query[at - 1].Is("*")) return !query.IsAny(at - 2, {"select", "distinct", ",", "."});
  if (query[at - 1].kind == Kind::kSymbol) return !query.IsAny(at - 1, {")", "]", "}"});
  return at == 0 ||
         (!query[at - 2].Is(".") &&
          query.IsAny(at - 1,
                      {"select", "distinct", "where", "by",   "having", "on",    "and",  "or",
                       "not",    "case",     "when",  "then", "else",   "from",  "join", "between",
                       "like",   "rlike",    "div",   "of",   "values", "limit", "as"}));
}

void EditForDuckDb(EditedQuery& query) {
  for (size_t at = 0; at < query.size(); ++at) {
    const bool is_member = query[at].kind == Kind::kWord && query[at - 1].Is(".");
    if (!is_member) {
      for (const auto edit :
           {EditClause, EditInterval, EditLiteral, EditOperator, EditCall, EditQualifiedStar}) {
        if (!query.IsReplaced(at)) edit(query, at);
      }
    }
    if (!query.IsReplaced(at)) EditName(query, at);
  }
}

}  // namespace lakelet::sql
