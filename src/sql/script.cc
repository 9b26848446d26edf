#include "sql/script.h"

#include <algorithm>

#include "sql/dialect/lexer.h"

namespace lakelet::sql {

ScriptStatement ScriptSplitter::Take(size_t end) {
  line_ += std::count(pending_.data() + counted_, pending_.data() + start_, '\n');
  counted_ = start_;
  ScriptStatement statement{pending_.substr(start_, end - start_), line_};
  start_ = std::string::npos;
  return statement;
}

std::vector<ScriptStatement> ScriptSplitter::Add(std::string_view piece) {
  pending_.erase(0, counted_);
  resume_ -= counted_;
  if (InStatement()) start_ -= counted_;
  counted_ = 0;
  pending_ += piece;

  // The last token is read again, since it may have been the start of a longer one or a comment.
  if (start_ == resume_) start_ = std::string::npos;
  std::vector<ScriptStatement> statements;
  for (const Token& token : Tokenize(std::string_view(pending_).substr(resume_))) {
    if (token.kind == Token::Kind::kEnd) break;
    resume_ = token.text.data() - pending_.data();
    if (token.Is(";")) {
      if (InStatement()) statements.push_back(Take(resume_));
      ++resume_;
    } else if (!InStatement()) {
      start_ = resume_;
    }
  }
  return statements;
}

std::vector<ScriptStatement> ScriptSplitter::Finish() {
  if (!InStatement()) return {};
  resume_ = pending_.size();
  return {Take(resume_)};
}

}  // namespace lakelet::sql
