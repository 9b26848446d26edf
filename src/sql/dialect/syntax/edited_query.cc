#include "sql/dialect/syntax/edited_query.h"

#include <algorithm>

#include "base/error.h"

namespace lakelet::sql {
namespace {

using Kind = Token::Kind;

bool IsSymbolIn(const Token& token, std::string_view symbols) {
  return token.kind == Kind::kSymbol && symbols.find(token.text.front()) != std::string::npos;
}

bool Opens(const Token& token) { return IsSymbolIn(token, "([{"); }
bool Closes(const Token& token) { return IsSymbolIn(token, ")]}"); }

std::string Quote(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char c : text) quoted.append(c == quote ? 2 : 1, c);
  return quoted += quote;
}

}  // namespace

EditedQuery::EditedQuery(std::string_view text)
    : text_(text), tokens_(Tokenize(text)), edits_(tokens_.size()) {
  std::vector<size_t> open;
  for (size_t at = 0; at <= size(); ++at) {
    if (tokens_[at].kind == Kind::kUnclosed) FailAt(at, "Unclosed quote or comment");
    if (Closes(tokens_[at]) && !open.empty()) {
      edits_[open.back()].closing = at;
      open.pop_back();
    }
    edits_[at].closing = size();
    edits_[at].depth = open.size();
    if (Opens(tokens_[at])) open.push_back(at);
  }
}

const Token& EditedQuery::operator[](size_t at) const { return tokens_[std::min(at, size())]; }

bool EditedQuery::IsAny(size_t at, std::initializer_list<std::string_view> choices) const {
  return std::ranges::any_of(choices, [&](auto choice) { return (*this)[at].Is(choice); });
}

bool EditedQuery::Sees(size_t at, std::initializer_list<std::string_view> sequence) const {
  return std::ranges::all_of(sequence, [&](auto expected) { return (*this)[at++].Is(expected); });
}

size_t EditedQuery::Skip(size_t at) const {
  return std::min((Opens((*this)[at]) ? Closing(at) : at) + 1, size());
}

size_t EditedQuery::Find(size_t at, std::initializer_list<std::string_view> choices) const {
  while (at < size() && !Closes(tokens_[at]) && !IsAny(at, choices)) at = Skip(at);
  return std::min(at, size());
}

std::string_view EditedQuery::Source(size_t first, size_t end) const {
  if (first >= end) return {};
  return {(*this)[first].text.begin(), (*this)[end - 1].text.end()};
}

void EditedQuery::Replace(size_t first, size_t end, std::string text) {
  for (size_t at = first; at < std::min(end, size()); ++at) {
    edits_[at].replaced = true;
    edits_[at].text.clear();
  }
  edits_[std::min(first, size())].text = std::move(text);
}

void EditedQuery::InsertBefore(size_t at, std::string_view text) {
  edits_[std::min(at, size())].before.append(text).append(" ");
}

void EditedQuery::InsertAfter(size_t at, std::string_view text) {
  edits_[std::min(at, size())].after.insert(0, " " + std::string(text));
}

/// DuckDB has operators, such as `@>`, and parameters that are several of our tokens.
bool EditedQuery::TouchesPrevious(size_t at) const {
  if (at == 0 || edits_[at].replaced || edits_[at - 1].replaced) return false;
  const Token& previous = tokens_[at - 1];
  if (previous.text.end() != tokens_[at].text.begin()) return false;
  constexpr std::string_view kOperatorParts = "<>@&~!^*";
  return IsSymbolIn(previous, "$#") ||
         (IsSymbolIn(previous, kOperatorParts) && IsSymbolIn(tokens_[at], kOperatorParts));
}

std::string EditedQuery::Render() {
  std::string rendered;
  for (size_t at = 0; at <= size(); ++at) {
    Edit& edit = edits_[at];
    if (at > 0 && !TouchesPrevious(at)) rendered += ' ';
    edit.rendered_offset = rendered.size();
    rendered.append(edit.before)
        .append(edit.replaced ? std::string_view(edit.text) : tokens_[at].text)
        .append(edit.after);
  }
  return rendered;
}

size_t EditedQuery::TokenAt(size_t rendered_offset) const {
  const auto next = std::ranges::upper_bound(edits_, rendered_offset, {}, &Edit::rendered_offset);
  return static_cast<size_t>(next - edits_.begin()) - 1;
}

size_t EditedQuery::OffsetOf(size_t at) const {
  return static_cast<size_t>((*this)[at].text.data() - text_.data());
}

void EditedQuery::FailAt(size_t at, std::string_view problem) const {
  if (at >= size()) Fail(ErrorKind::kInvalid, "{} at the end of the query", problem);
  constexpr size_t kShownBytes = 40;
  const std::string_view before = text_.substr(0, OffsetOf(at));
  const std::string_view rest = text_.substr(before.size());
  size_t shown = std::min({rest.find('\n'), rest.size(), kShownBytes});
  while (shown < rest.size() && (rest[shown] & 0xc0) == 0x80) ++shown;
  Fail(ErrorKind::kInvalid, "{} at line {}, column {} of the query: {}", problem,
       std::ranges::count(before, '\n') + 1, before.size() - before.rfind('\n'),
       rest.substr(0, shown));
}

std::string DuckString(std::string_view text) { return Quote(text, '\''); }
std::string DuckName(std::string_view name) { return Quote(name, '"'); }

}  // namespace lakelet::sql
