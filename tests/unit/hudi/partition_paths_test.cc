#include "hudi/keys/partition_paths.h"

#include <gtest/gtest.h>

#include "sample_table.h"
#include "support/errors.h"

namespace lakelet::hudi {
namespace {

using namespace std::string_literals;
using arrow::field;
using testing::FailsWith;

const SchemaPtr kSchema = arrow::schema(
    {field("s", arrow::utf8()), field("n", arrow::int64()), field("d", arrow::date32()),
     field("t", arrow::timestamp(arrow::TimeUnit::MICRO, "UTC"))});
const Options kPlain = {{std::string(kHiveStyleKey), "false"}};
const Options kEncoded = {{std::string(kUrlEncodeKey), "true"}};

TableState Table(const std::string& fields, const Options& more) {
  return testing::SampleTable(Overlay(
      {{std::string(kPartitionFieldsKey), fields}, {std::string(kHiveStyleKey), "true"}}, more));
}

std::string PathOf(const std::string& fields, const std::vector<Value>& values,
                   const Options& more = {}, const std::vector<std::string>& existing = {}) {
  return PartitionPaths(Table(fields, more), *kSchema, [&] { return existing; }).PathOf(values);
}

Partitioning Reader(const std::string& fields, const Options& more = {}) {
  return {Table(fields, more), *kSchema};
}

Options Timed(const std::string& type, const std::string& output, const std::string& zone) {
  return {{"hoodie.table.keygenerator.type", "TIMESTAMP"},
          {"hoodie.keygen.timebased.timestamp.type", type},
          {"hoodie.keygen.timebased.input.dateformat", "yyyy-MM-dd'T'HH:mm:ss.SSSZ, yyyyMMdd"},
          {"hoodie.keygen.timebased.output.dateformat", output},
          {"hoodie.deltastreamer.keygen.timebased.timezone", zone}};
}

TEST(PartitionPaths, SpellFoldersAsTheTableDoes) {
  EXPECT_EQ(PathOf("s,d", {"a b"s, int64_t{0}}), "s=a b/d=1970-01-01");
  EXPECT_EQ(PathOf("s,n", {""s, Value()}, kPlain),
            "__HIVE_DEFAULT_PARTITION__/__HIVE_DEFAULT_PARTITION__");
  EXPECT_EQ(PathOf("s", {"a=b%20c:d+e/ü"s}, kEncoded), "s=a%3Db%2520c%3Ad+e%2Fü");
  EXPECT_EQ(PathOf("s,n", {"2024/01"s, int64_t{-1}}), "s=2024/01/n=-1");
  EXPECT_EQ(PathOf("d", {int64_t{0}}, Overlay(kPlain, {{std::string(kSlashDatesKey), "true"}})),
            "1970/01/01");
}

TEST(PartitionPaths, ReuseAnOlderSpelling) {
  const std::string old = "s=%3Chttp%3A%2F%2Fa%2Fb%3E";
  EXPECT_EQ(PathOf("s", {"<http://a/b>"s}, kEncoded, {old}), old);
  EXPECT_EQ(PathOf("s", {"a b"s}, kEncoded, {"s=a+b"}), "s=a b");
  EXPECT_EQ(PathOf("t", {int64_t{7}}, {}, {"t=5"}), "t=7");
}

TEST(PartitionPaths, RefuseValuesThatWouldNotComeBack) {
  const std::vector<std::string> values = {"..",          "../x",
                                           "/x",          "x/",
                                           "a//b",        ".hoodie",
                                           "a/.hoodie/b", "a=b",
                                           "a%20b",       "__HIVE_DEFAULT_PARTITION__",
                                           "a\0b"s,       std::string(256, 'x')};
  for (const std::string& value : values) {
    EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, "the value '"s + value.c_str(), [&] {
      return PathOf("s", {value}, kPlain);
    })) << value;
  }
  EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, "'a/b' to partition column s",
                        [] { return PathOf("n,s", {int64_t{1}, "a/b"s}, kPlain); }));
  EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, "column s",
                        [] { return PathOf("s,n", {"a/n=2"s, int64_t{1}}); }));
  EXPECT_TRUE(
      FailsWith(ErrorKind::kInvalid, "column t", [] { return PathOf("t", {int64_t{500'000}}); }));
}

TEST(PartitionPaths, GiveEveryAcceptedStringAFolderThatReadsBack) {
  Random random(7);
  constexpr std::string_view kAlphabet = "sn=/%2F. -";
  int accepted = 0;
  for (const Options& style : {Options(), kPlain, kEncoded}) {
    const PartitionPaths paths(Table("s,n", style), *kSchema,
                               [] { return std::vector<std::string>(); });
    const Partitioning reader = Reader("s,n", style);
    for (int i = 0; i < 2000; ++i) {
      std::string text(1 + (random.Next() % 5), ' ');
      for (char& c : text) c = kAlphabet[random.Next() % kAlphabet.size()];
      const std::vector<Value> values = {text, int64_t{1}};
      if (FailsWith(ErrorKind::kInvalid, "", [&] { return paths.PathOf(values); })) {
        EXPECT_NE(style, kEncoded) << text;
        continue;
      }
      const auto read = reader.Read(paths.PathOf(values));
      ASSERT_TRUE(read[0].value == values[0] && read[1].value == values[1]) << text;
      ++accepted;
    }
  }
  EXPECT_GT(accepted, 4000);
}

TEST(PartitionPaths, FormatTimes) {
  const int64_t ms = 1'709'334'000'000;  // 2024-03-01 23:00 UTC
  EXPECT_EQ(PathOf("n", {ms}, Timed("EPOCHMILLISECONDS", "yyyy/MM/dd/HH", "GMT+8:00")),
            "n=2024/03/02/07");
  EXPECT_EQ(PathOf("n", {ms / 1000}, Timed("UNIX_TIMESTAMP", "yyMMMd hh a", "America/New_York")),
            "n=24Mar1 06 PM");
  EXPECT_EQ(PathOf("n", {Value()}, Timed("SCALAR", "yyyy", "UTC")), "n=1970");
  const Options text = Timed("DATE_STRING", "yyyy-MM-dd HH", "UTC");
  EXPECT_EQ(PathOf("s", {"2024-03-01T01:00:00.000+02:00"s}, text), "s=2024-02-29 23");
  EXPECT_EQ(PathOf("s", {"20240301"s}, text), "s=2024-03-01 00");
  EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, "'20240230'",
                        [&] { return PathOf("s", {"20240230"s}, text); }));
  EXPECT_TRUE(FailsWith(ErrorKind::kUnsupported, "timestamp.type",
                        [&] { return PathOf("n", {ms}, Timed("", "yyyy", "UTC")); }));
  EXPECT_TRUE(FailsWith(ErrorKind::kUnsupported, "'w'",
                        [&] { return PathOf("n", {ms}, Timed("SCALAR", "yyyy-ww", "UTC")); }));
}

TEST(PartitionPaths, NoticeThatAStoredRowWasFiledInAnotherZone) {
  const PartitionPaths paths(Table("n", Timed("UNIX_TIMESTAMP", "yyyy/MM/dd/HH", "UTC")), *kSchema,
                             {});
  const BatchPtr row = testing::Rows(arrow::schema({kSchema->field(1)}), "[[3600]]");
  EXPECT_EQ(paths.ColumnsToCheck(), std::vector{"n"s});
  paths.CheckStored("n=1970/01/01/01", *row);
  EXPECT_TRUE(FailsWith(ErrorKind::kUnsupported, "timebased.timezone",
                        [&] { paths.CheckStored("n=1970/01/01/09", *row); }));
}

TEST(Partitioning, NeverPrunesTheFolderOfAFormattedTime) {
  Random random(3);
  for (const char* format :
       {"yyyy-MM-dd", "yyyy/MM/dd/HH", "yyyyMM", "yyyy-dd", "yyyyMd", "yyyy-MM-dd hh", "MM-dd"}) {
    for (const char* zone : {"UTC", "GMT-11:30", "Australia/Sydney"}) {
      const Options timed = Timed("EPOCHMILLISECONDS", format, zone);
      const PartitionPaths paths(Table("n", timed), *kSchema, {});
      const Partitioning reader = Reader("n", timed);
      for (int i = 0; i < 200; ++i) {
        const Value ms = (static_cast<int64_t>(random.Next() % 500'000) * 3'600'000) - (i % 2);
        const std::string folder = paths.PathOf({&ms, 1});
        const PartitionValue read = reader.Read(folder)[0];
        ASSERT_FALSE(read.value);
        ASSERT_TRUE(IsNull(read.range.min) || (read.range.min <= ms && ms <= read.range.max))
            << folder;
      }
    }
  }
  const ColumnRange day =
      Reader("n", Timed("UNIX_TIMESTAMP", "yyyy/MM/dd", "UTC")).Read("n=1970/01/02")[0].range;
  EXPECT_TRUE(day.min == Value(int64_t{86'399}) && day.max == Value(int64_t{172'800}));
}

TEST(Partitioning, LeavesWhatItCannotReadToTheFiles) {
  EXPECT_FALSE(Reader("n").Read("n=soon")[0].value);
  EXPECT_FALSE(Reader("s,n").Read("a/b/1")[0].value);
  EXPECT_FALSE(Reader("s").Read("s=%C3%BC")[0].value);
  EXPECT_FALSE(
      Reader("s", {{"hoodie.table.keygenerator.class", "com.example.Keys"}}).Read("x")[0].value);
}

TEST(Partitioning, NamesAndMatchesFolders) {
  const Partitioning reader = Reader("n,s");
  EXPECT_EQ(reader.Name("1/x"), "n=1/s=x");
  EXPECT_TRUE(reader.Matches("1/x", {{"S", "x"s}}));
  EXPECT_FALSE(reader.Matches("n=10/s=x", {{"n", int64_t{1}}, {"s", "x"s}}));
  EXPECT_TRUE(reader.Matches("n=__HIVE_DEFAULT_PARTITION__/s=x", {{"n", Value()}}));
  EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, "d is not a partition column",
                        [&] { return reader.Matches("1/x", {{"d", Value()}}); }));
  const Partitioning timed = Reader("s", Timed("DATE_STRING", "yyyy/MM", "UTC"));
  EXPECT_TRUE(timed.Matches("s=2024/03", {{"s", "2024/03"s}}));
  EXPECT_FALSE(timed.Matches("s=2024/03", {{"s", "2024/04"s}}));
}

}  // namespace
}  // namespace lakelet::hudi
