#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lakelet::sql {

struct ScriptStatement {
  /// From the first token to before the semicolon. Never empty.
  std::string text;
  /// Where the first token is, counting from 1.
  int64_t line = 1;
};

/// Cuts a script into statements as its pieces arrive. A piece may end anywhere.
class ScriptSplitter {
 public:
  /// Returns the statements that this piece completes.
  std::vector<ScriptStatement> Add(std::string_view piece);

  /// Returns the last statement if it lacks its semicolon.
  std::vector<ScriptStatement> Finish();

  /// Whether a statement has begun and not ended.
  [[nodiscard]] bool InStatement() const { return start_ != std::string::npos; }

 private:
  ScriptStatement Take(size_t end);

  std::string pending_;
  /// In `pending_`: the statement's first token, where to go on splitting, and where `line_` is.
  size_t start_ = std::string::npos;
  size_t resume_ = 0;
  size_t counted_ = 0;
  int64_t line_ = 1;
};

}  // namespace lakelet::sql
