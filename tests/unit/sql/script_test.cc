#include "sql/script.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"

namespace lakelet::sql {
namespace {

using Found = std::vector<std::pair<int64_t, std::string>>;

Found SplitInPieces(std::string_view script, size_t piece_bytes) {
  ScriptSplitter splitter;
  Found found;
  const auto take = [&](const std::vector<ScriptStatement>& statements) {
    for (const ScriptStatement& statement : statements) {
      found.emplace_back(statement.line, Trim(statement.text));
    }
  };
  for (size_t at = 0; at < script.size(); at += piece_bytes) {
    take(splitter.Add(script.substr(at, piece_bytes)));
  }
  take(splitter.Finish());
  return found;
}

TEST(ScriptSplitter, GivesTheSameStatementsWhereverPiecesEnd) {
  const std::string script =
      "-- a; b\n/* c; /* d; */ ; */\nSELECT 'x\\';''y;', `;``;`;;\n"
      "SELECT r'\\'; SELECT 1 - -- ;\n1;\n\n\"last;\" -- end";
  const Found expected = {{3, "SELECT 'x\\';''y;', `;``;`"},
                          {4, "SELECT r'\\'"},
                          {4, "SELECT 1 - -- ;\n1"},
                          {7, "\"last;\" -- end"}};
  for (size_t piece_bytes = 1; piece_bytes <= script.size(); ++piece_bytes) {
    EXPECT_EQ(SplitInPieces(script, piece_bytes), expected) << piece_bytes;
  }
}

TEST(ScriptSplitter, CommentsAloneAreNoStatement) {
  EXPECT_THAT(SplitInPieces("; -- a\n/* b */ -- c", 1), ::testing::IsEmpty());
}

TEST(ScriptSplitter, ALongStatementInManyPiecesIsReadOnce) {
  std::string script;
  for (int row = 0; row < 200'000; ++row) script += "(1, ';'),\n";
  const Found found = SplitInPieces(script + ";x", 10);
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[1].first, 200'001);
}

}  // namespace
}  // namespace lakelet::sql
