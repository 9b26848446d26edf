#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "sql/dialect/lexer.h"

namespace lakelet::sql {

/// Walks the result of Tokenize(), which it borrows. Never moves past the final kEnd.
/// Copy it to remember a position. The Expect functions throw Error (kInvalid).
class TokenCursor {
 public:
  explicit TokenCursor(std::span<const Token> tokens, size_t position = 0)
      : tokens_(tokens), position_(position) {}

  [[nodiscard]] size_t position() const { return position_; }
  [[nodiscard]] const Token& Peek(size_t ahead = 0) const;
  [[nodiscard]] bool AtEnd() const { return Peek().kind == Token::Kind::kEnd; }
  const Token& Next();

  /// Whether these keywords or symbols come next, in this order.
  [[nodiscard]] bool Sees(std::initializer_list<std::string_view> words) const;

  /// Moves past all of the words or none.
  bool Accept(std::initializer_list<std::string_view> words);
  bool Accept(std::string_view word) { return Accept({word}); }

  void Expect(std::string_view word);
  std::string ExpectName();
  /// Adjacent literals are one string, as in Spark.
  std::string ExpectString();

  /// The text as typed from the token at `start` to the last one consumed.
  [[nodiscard]] std::string_view TextSince(size_t start) const;

  /// Throws a syntax error that names the next token.
  [[noreturn]] void FailExpecting(std::string_view what) const;

 private:
  std::span<const Token> tokens_;
  size_t position_;
};

}  // namespace lakelet::sql
