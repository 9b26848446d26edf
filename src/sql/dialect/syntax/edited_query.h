#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "sql/dialect/lexer.h"

namespace lakelet::sql {

/// A query's tokens, with the text that DuckDB's parser gets in place of each. Edits never move a
/// token, so every position in the result leads back to what the user typed.
class EditedQuery {
 public:
  /// Borrows `text`. Throws Error (kInvalid) for an unclosed quote or comment.
  explicit EditedQuery(std::string_view text);

  [[nodiscard]] std::string_view text() const { return text_; }
  /// Without the closing kEnd.
  [[nodiscard]] size_t size() const { return tokens_.size() - 1; }
  /// kEnd for a position outside the query, on either side.
  [[nodiscard]] const Token& operator[](size_t at) const;
  [[nodiscard]] bool IsAny(size_t at, std::initializer_list<std::string_view> choices) const;
  [[nodiscard]] bool Sees(size_t at, std::initializer_list<std::string_view> sequence) const;

  /// The bracket that closes the one at `open`, or size() if none does.
  [[nodiscard]] size_t Closing(size_t open) const { return edits_[open].closing; }
  /// How many brackets are open at a token.
  [[nodiscard]] size_t Depth(size_t at) const { return edits_[at].depth; }
  /// The token after `at`, or after the group that it opens.
  [[nodiscard]] size_t Skip(size_t at) const;
  /// The first of `choices` from `at` on, outside nested brackets; or else the end of the group.
  [[nodiscard]] size_t Find(size_t at, std::initializer_list<std::string_view> choices) const;
  /// The tokens [first, end) as typed.
  [[nodiscard]] std::string_view Source(size_t first, size_t end) const;

  /// Puts `text` in place of the tokens [first, end).
  void Replace(size_t first, size_t end, std::string text);
  void Replace(size_t at, std::string text) { Replace(at, at + 1, std::move(text)); }
  [[nodiscard]] bool IsReplaced(size_t at) const { return edits_[at].replaced; }
  /// Of several insertions at one token, the earliest is outermost.
  void InsertBefore(size_t at, std::string_view text);
  void InsertAfter(size_t at, std::string_view text);

  std::string Render();
  /// The token that gave rise to a position in the last Render().
  [[nodiscard]] size_t TokenAt(size_t rendered_offset) const;
  /// Where a token starts in text().
  [[nodiscard]] size_t OffsetOf(size_t at) const;

  /// Throws Error (kInvalid), pointing at a token.
  [[noreturn]] void FailAt(size_t at, std::string_view problem) const;

 private:
  struct Edit {
    std::string before;
    std::string text;
    std::string after;
    bool replaced = false;
    size_t closing = 0;
    size_t depth = 0;
    size_t rendered_offset = 0;
  };

  [[nodiscard]] bool TouchesPrevious(size_t at) const;

  std::string_view text_;
  std::vector<Token> tokens_;
  std::vector<Edit> edits_;
};

/// A string literal and a name, as DuckDB reads them.
std::string DuckString(std::string_view text);
std::string DuckName(std::string_view name);

}  // namespace lakelet::sql
