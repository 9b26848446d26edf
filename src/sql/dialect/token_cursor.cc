#include "sql/dialect/token_cursor.h"

#include <algorithm>

#include "base/error.h"

namespace lakelet::sql {

const Token& TokenCursor::Peek(size_t ahead) const {
  return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

const Token& TokenCursor::Next() {
  const Token& token = Peek();
  if (!AtEnd()) ++position_;
  return token;
}

bool TokenCursor::Sees(std::initializer_list<std::string_view> words) const {
  size_t ahead = 0;
  return std::ranges::all_of(words, [&](std::string_view word) { return Peek(ahead++).Is(word); });
}

bool TokenCursor::Accept(std::initializer_list<std::string_view> words) {
  if (!Sees(words)) return false;
  position_ += words.size();
  return true;
}

void TokenCursor::Expect(std::string_view word) {
  if (!Accept(word)) FailExpecting(word);
}

std::string TokenCursor::ExpectName() {
  if (!Peek().IsName()) FailExpecting("a name");
  return Next().value;
}

std::string TokenCursor::ExpectString() {
  if (Peek().kind != Token::Kind::kString) FailExpecting("a string");
  std::string text;
  while (Peek().kind == Token::Kind::kString) text += Next().value;
  return text;
}

std::string_view TokenCursor::TextSince(size_t start) const {
  if (start >= position_) return {};
  return {tokens_[start].text.begin(), tokens_[position_ - 1].text.end()};
}

void TokenCursor::FailExpecting(std::string_view what) const {
  constexpr size_t kShownBytes = 60;
  if (AtEnd()) Fail(ErrorKind::kInvalid, "Syntax error at the end: expected {}", what);
  if (Peek().kind == Token::Kind::kUnclosed) {
    Fail(ErrorKind::kInvalid, "Syntax error: a string, quoted name or comment is not closed");
  }
  Fail(ErrorKind::kInvalid, "Syntax error at \"{}\": expected {}",
       Peek().text.substr(0, kShownBytes), what);
}

}  // namespace lakelet::sql
