#include <fmt/format.h>

#include "base/error.h"
#include "base/schema.h"
#include "sql/dialect/syntax/syntax.h"
#include "sql/dialect/type_parser.h"

namespace lakelet::sql {
namespace {

using Kind = Token::Kind;

/// How many tokens from `at` on are the same symbol, with no space between them.
size_t RunLength(const EditedQuery& query, size_t at) {
  size_t end = at + 1;
  while (query[end].Is(query[at].text) && query[end].text.begin() == query[end - 1].text.end()) {
    ++end;
  }
  return end - at;
}

/// DuckDB ranks these operators differently, so they travel as markers between two operators that
/// it ranks right.
void MarkOperator(EditedQuery& query, size_t at, size_t end) {
  const std::string_view symbol = query.Source(at, end);
  query.Replace(at, end,
                fmt::format("{0} \"{1}{2} {3}\" {0}", symbol == "||" ? '+' : '&', kMarker,
                            query.Depth(at), symbol));
}

/// Marks the tokens [first, end) if they spell a type of Spark's. DuckDB reads the others.
void MarkType(EditedQuery& query, size_t first, size_t end) {
  try {
    if (StartsType(query[first]) && !query[first].Is("variant")) {
      query.Replace(first, end, MarkedType(SqlTypeName(*ParseType(query.Source(first, end), ""))));
      return;
    }
  } catch (const Error&) {
    if (query[first + 1].Is("<")) throw;
  }
  // Keeps later edits from taking STRUCT(..) for a call.
  for (size_t at = first; at < end; ++at) {
    if (query[at].kind == Kind::kWord) query.Replace(at, std::string(query[at].text));
  }
}

/// The end of the type that follows `::`.
size_t TypeEnd(const EditedQuery& query, size_t at) {
  size_t end = at + 1;
  if (query.IsAny(at, {"array", "map", "struct"}) && query[end].Is("<")) {
    int depth = 0;
    do {
      depth += static_cast<int>(query[end].Is("<")) - static_cast<int>(query[end].Is(">"));
    } while (++end < query.size() && depth > 0);
  }
  if (query[end].Is("(")) end = query.Skip(end);
  while (query.IsAny(end, {"[", "precision"})) end = query.Skip(end);
  const bool names_zone = query.Sees(end + 1, {"time", "zone"});
  return names_zone ? end + 3 : end;
}

void EditSymbol(EditedQuery& query, size_t at) {
  const bool is_prefix = ExpectsOperand(query, at);
  if (query[at].Is("<=>")) {
    query.Replace(at, "IS NOT DISTINCT FROM");
  } else if (query[at].Is("::")) {
    MarkType(query, at + 1, TypeEnd(query, at + 1));
  } else if (is_prefix) {
    if (query[at].Is("!")) query.Replace(at, "NOT");
    if (query[at].Is("~") && !query.IsAny(at - 1, {"~", "!"})) query.Replace(at, "OPERATOR(~)");
  } else if (query.IsAny(at, {"||", "|", "^", "&"})) {
    if (RunLength(query, at) == 1 && !query[at + 1].Is("@")) MarkOperator(query, at, at + 1);
  } else if (query.IsAny(at, {"<", ">"}) && RunLength(query, at) > 1) {
    MarkOperator(query, at, at + RunLength(query, at));
  }
}

}  // namespace

void EditOperator(EditedQuery& query, size_t at) {
  if (query[at].kind == Kind::kSymbol) {
    EditSymbol(query, at);
  } else if (query.IsAny(at, {"cast", "try_cast"}) && query[at + 1].Is("(")) {
    MarkType(query, query.Find(at + 2, {"as"}) + 1, query.Closing(at + 1));
  } else if (query.IsAny(at, {"div", "rlike", "regexp"})) {
    const size_t start = query[at - 1].Is("not") ? at - 1 : at;
    const bool is_alias = query.IsAny(at + 1, {",", ")", "from"}) || at + 1 == query.size();
    if (!ExpectsOperand(query, start) && !is_alias) {
      query.Replace(at, query[at].Is("div") ? "//" : "~");
    }
  }
}

}  // namespace lakelet::sql
