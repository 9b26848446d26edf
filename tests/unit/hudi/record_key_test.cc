#include "hudi/keys/record_key.h"

#include <gmock/gmock.h>

#include "hudi/keys/index.h"
#include "hudi/keys/key_footer.h"
#include "sample_table.h"
#include "support/errors.h"

namespace lakelet::hudi {
namespace {

using arrow::field;
using ::testing::ElementsAre;
using testing::FailsWith;
using testing::Rows;
using testing::SampleTable;

const TypePtr kTimestamp = arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");

RecordKeys KeysOf(const SchemaPtr& schema, const std::string& fields,
                  const std::string& generator = "", const Options& settings = {}) {
  return {SampleTable({{"hoodie.table.recordkey.fields", fields},
                       {"hoodie.table.keygenerator.type", generator}},
                      settings),
          *schema};
}

std::vector<std::string> Encode(const RecordKeys& keys, const BatchPtr& rows) {
  const ArrayPtr column = keys.Encode(*rows);
  std::vector<std::string> texts;
  for (int64_t row = 0; row < column->length(); ++row)
    texts.push_back(std::get<std::string>(ValueAt(*column, row)));
  return texts;
}

TEST(RecordKeys, SpellEachTypeAsJavaDoes) {
  const auto schema = arrow::schema(
      {field("b", arrow::boolean()), field("d", arrow::date32()),
       field("m", arrow::decimal128(5, 2)), field("r", arrow::float64()), field("t", kTimestamp),
       field("x", arrow::binary()), field("s", arrow::struct_({field("n", arrow::int64())}))});
  EXPECT_THAT(Encode(KeysOf(schema, "b,d,m,r,t,x,s.n"),
                     Rows(schema, R"([[true, -1, "1.50", 1e7, 5, "z", [-3]]])")),
              ElementsAre("b:true,d:1969-12-31,m:1.50,r:1.0E7,t:5,x:7a,s.n:-3"));
}

TEST(RecordKeys, NeedOneFieldWithAValue) {
  const auto schema = arrow::schema({field("a", arrow::int32()), field("b", arrow::utf8())});
  EXPECT_THAT(Encode(KeysOf(schema, "a,b"), Rows(schema, R"([[null, "x"], [1, ""]])")),
              ElementsAre("a:__null__,b:x", "a:1,b:__empty__"));
  for (const char* fields : {"a", "b", "a,b"}) {
    EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, std::string("null or empty key: ") + fields[0], [&] {
      return Encode(KeysOf(schema, fields), Rows(schema, R"([[null, ""]])"));
    }));
  }
}

TEST(RecordKeys, LearnWhetherOneFieldIsNamed) {
  const auto schema = arrow::schema({field("id", arrow::int32())});
  EXPECT_EQ(KeysOf(schema, "id", "COMPLEX").AsTypedKey().value().prefix, "");
  RecordKeys keys =
      KeysOf(schema, "id", "COMPLEX", {{"hoodie.write.complex.keygen.new.encoding", "false"}});
  EXPECT_EQ(keys.AsTypedKey().value().prefix, "id:");
  keys.Learn("1", *Rows(schema, "[[1]]"));
  EXPECT_THAT(Encode(keys, Rows(schema, "[[2]]")), ElementsAre("2"));
  EXPECT_EQ(keys.AsTypedKey().value().prefix, "");
  EXPECT_TRUE(FailsWith(ErrorKind::kUnsupported, "'one'",
                        [&] { keys.Learn("one", *Rows(schema, "[[1]]")); }));
}

TEST(RecordKeys, LearnHowATimestampIsSpelled) {
  const auto schema = arrow::schema({field("id", arrow::int32()), field("t", kTimestamp)});
  const BatchPtr stored = Rows(schema, R"([[1, "2016-12-29 09:54:00"]])");
  const BatchPtr next = Rows(schema, R"([[2, "2016-12-29 23:00:00.120400"]])");
  RecordKeys keys = KeysOf(schema, "id,t", "", {{"spark.sql.session.timeZone", "GMT+9:00"}});
  keys.Learn("id:1,t:2016-12-29 18:54:00.0", *stored);
  EXPECT_THAT(Encode(keys, next), ElementsAre("id:2,t:2016-12-30 08:00:00.1204"));
  keys.Learn("id:2,t:2016-12-30 08:00:00.12", *next);
  EXPECT_THAT(Encode(keys, next), ElementsAre("id:2,t:2016-12-30 08:00:00.12"));
  keys.Learn("id:1,t:1483005240000000", *stored);
  EXPECT_THAT(Encode(keys, next), ElementsAre("id:2,t:1483052400120400"));
  EXPECT_FALSE(keys.AsTypedKey());
}

TEST(RecordKeys, RefuseAUsersGenerator) {
  const auto schema = arrow::schema({field("id", arrow::int32())});
  EXPECT_TRUE(FailsWith(ErrorKind::kUnsupported, "com.example.Keys",
                        [&] { return KeysOf(schema, "id", "com.example.Keys"); }));
}

TEST(BucketIndex, HashesWholeFieldValues) {
  const BucketIndex index{.count = 1000, .hash_fields = {"f2"}};
  EXPECT_EQ(index.BucketOf("a"), 31 + 'a');
  EXPECT_EQ(index.BucketOf("\U0001F642"), (31 + (31 * 0xD83D) + 0xDE42) % 1000);
  EXPECT_EQ(index.BucketOf("f1:101,010,f2:x"), index.BucketOf("x"));
  EXPECT_EQ(index.BucketOf("f2:10:11,f3:x"), index.BucketOf("10:11"));
  EXPECT_NE(index.BucketOf("2024-10-24 10:11:11.234"), index.BucketOf("2024-10-24 10:11:11.235"));
}

TEST(BucketIndex, FollowsTheOlderHashOfStoredKeys) {
  BucketIndex index{.count = 1000, .hash_fields = {"id"}};
  EXPECT_NE(index.BucketOf("id:1"), index.BucketOf("1"));
  CheckBucket(SampleTable({}), index, "00000001-a", "2024-10-24 10:11:11.234");
  EXPECT_EQ(index.BucketOf("id:1"), index.BucketOf("1"));
}

TEST(Index, RefusesBucketsThatTheSettingsDoNotDescribe) {
  const Options keyed = {{"hoodie.table.recordkey.fields", "id"}};
  const Options two_buckets = {{"hoodie.index.type", "bucket"},
                               {"hoodie.bucket.index.num.buckets", "2"}};
  Random random(1);
  BucketIndex four{.count = 4};
  const std::vector ids = {four.NewFileId(3, random)};
  EXPECT_EQ(BucketOfFile(ids[0]), 3);
  EXPECT_TRUE(FailsWith(ErrorKind::kUnsupported, "hoodie.index.type=BUCKET",
                        [&] { return LoadIndex(SampleTable(keyed), ids); }));
  EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, ids[0],
                        [&] { return LoadIndex(SampleTable(keyed, two_buckets), ids); }));
  EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, "the key 'a'",
                        [&] { CheckBucket(SampleTable(keyed), four, ids[0], "a"); }));
  EXPECT_TRUE(FailsWith(ErrorKind::kUnsupported, "CONSISTENT_HASHING", [&] {
    return ParseIndex(Overlay(two_buckets, {{"hoodie.index.bucket.engine", "CONSISTENT_HASHING"}}),
                      {"id"});
  }));
}

TEST(KeyFooter, GrowsToWhatOneBuildGivesAndOrdersAsJavaDoes) {
  const ArrayPtr keys = Rows(arrow::schema({field("k", arrow::utf8())}),
                             R"([["b"], ["\uFF21"], ["\uD83D\uDE42"], ["a"]])")
                            ->column(0);
  KeyFooter whole(4);
  whole.Add(*keys);
  KeyFooter start(4);
  start.Add(*keys->Slice(0, 1));
  KeyFooter grown = KeyFooter::Parse(start.Entries()).value();
  grown.Add(*keys->Slice(1));
  Options entries = grown.Entries();
  EXPECT_EQ(entries, whole.Entries());
  EXPECT_EQ(entries.at("hoodie_min_record_key"), "a");
  EXPECT_EQ(entries.at("hoodie_max_record_key"), "\uFF21");
  entries.at("org.apache.hudi.bloomfilter").resize(40);
  EXPECT_FALSE(KeyFooter::Parse(entries));
}

}  // namespace
}  // namespace lakelet::hudi
