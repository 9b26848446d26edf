#include "sql/dialect/type_parser.h"

#include <arrow/type.h>
#include <gtest/gtest.h>

#include "support/errors.h"

namespace lakelet::sql {
namespace {

TEST(TypeParser, ReadsSparksSpellings) {
  const std::vector<std::pair<std::string, std::string>> spellings = {
      {"long", "BIGINT"},
      {"Byte", "TINYINT"},
      {"numeric", "DECIMAL(10,0)"},
      {"dec(5)", "DECIMAL(5,0)"},
      {"character(3)", "CHAR(3)"},
      {"timestamp without time zone", "TIMESTAMP_NTZ"},
      {"timestamp_ltz", "TIMESTAMP"},
      {"map<short,array<varchar(9)>>", "MAP<SMALLINT, ARRAY<VARCHAR(9)>>"},
      {"struct<a real,`b c`:struct<d:date>>", "STRUCT<a: FLOAT, `b c`: STRUCT<d: DATE>>"}};
  for (const auto& [text, name] : spellings) EXPECT_EQ(SqlTypeName(*ParseType(text, "c")), name);
}

TEST(TypeParser, KeepsWhatStructMembersDeclare) {
  const FieldPtr member = ParseType("STRUCT<a: INT NOT NULL COMMENT 'x'>", "c")->type()->field(0);
  EXPECT_FALSE(member->nullable());
  EXPECT_EQ(FieldProperty(*member, kCommentKey), "x");
}

TEST(TypeParser, RefusesMalformedTypes) {
  for (const char* text : {"", "INT INT", "ARRAY<INT", "MAP<INT>", "DECIMAL(2,3)", "CHAR",
                           "VARCHAR(99999999999)", "STRUCT<a: INT, A: INT>"}) {
    EXPECT_TRUE(testing::FailsWith(ErrorKind::kInvalid, "", [&] { return ParseType(text, "c"); }))
        << text;
  }
}

}  // namespace
}  // namespace lakelet::sql
