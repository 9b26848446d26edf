#include "hudi/definition/definition.h"

#include <gmock/gmock.h>

#include "hudi/definition/settings.h"
#include "sample_table.h"
#include "support/errors.h"

namespace lakelet::hudi {
namespace {

using arrow::field;
using ::testing::ElementsAre;
using testing::FailsWith;
using ::testing::HasSubstr;

TableDefinition Define(Options properties, std::vector<std::string> partitions = {},
                       const FieldPtr& extra = field("x", arrow::utf8())) {
  return DefineTable(
      DefaultEnvironment(),
      {.name = "my-t",
       .location = "/nonexistent/t",
       .schema = arrow::schema({field("p", arrow::utf8()), field("id", arrow::int8(), false),
                                field("ts", arrow::int64()), extra}),
       .partition_columns = std::move(partitions),
       .properties = std::move(properties),
       .comment = "hello"});
}

TableDefinition Reopen(const TableDefinition& definition) {
  const TableState table = testing::SampleTable(NewTableProperties(definition));
  return DescribeTable(table, LoadSchema(table));
}

TEST(Define, SpellsNamesAsTheColumnsDoAndMovesPartitionsLast) {
  const TableDefinition table =
      Define({{"TYPE", "MOR"}, {"primarykey", " ID "}, {"orderingFields", "TS"}}, {"P"});
  EXPECT_THAT(table.schema->field_names(), ElementsAre("id", "ts", "x", "p"));
  EXPECT_EQ(table.properties,
            (Options{{"type", "mor"}, {"primaryKey", "id"}, {"preCombineField", "ts"}}));
  EXPECT_EQ(SqlTypeName(*table.schema->field(0)), "TINYINT");
  EXPECT_FALSE(table.schema->field(0)->nullable());
}

TEST(Define, DescribesATableSoThatItIsCreatedAlike) {
  for (const char* version : {"6", "8", "9"}) {
    for (const Options& more : std::vector<Options>{
             {},
             {{"primaryKey", "id"},
              {"preCombineField", "ts"},
              {"hoodie.index.type", "bucket"},
              {"owner", "x"}},
             {{"primaryKey", "id"},
              {"preCombineField", "ts"},
              {"recordMergeMode", "commit_time_ordering"}},
             {{"primaryKey", "id"},
              {"hoodie.datasource.write.partitionpath.field", "p:SIMPLE,x:SIMPLE"}}}) {
      const TableDefinition first =
          Define(Overlay(more, {{"hoodie.write.table.version", version}}), {"p", "x"});
      EXPECT_EQ(NewTableProperties(DefineTable(DefaultEnvironment(), Reopen(first))),
                NewTableProperties(first));
    }
  }
}

TEST(Define, MergesByEventTimeOnlyWithAnOrderingField) {
  for (const char* version : {"6", "8", "9"}) {
    Options properties = {{"primaryKey", "id"}, {"hoodie.write.table.version", version}};
    const auto mode = [&] {
      return testing::SampleTable(NewTableProperties(Define(properties))).config.merge_mode;
    };
    EXPECT_EQ(mode(), MergeMode::kCommitTime);
    properties["preCombineField"] = "ts";
    EXPECT_EQ(mode(), MergeMode::kEventTime);
  }
}

TEST(Define, StoresNestedTypesAsSparkDoes) {
  const FieldPtr nested = WithFieldProperty(
      field("x", arrow::map(arrow::utf8(), arrow::list(arrow::struct_(
                                               {field("m", arrow::decimal128(10, 5)),
                                                field("l", arrow::list(arrow::int16()))})))),
      kCommentKey, "a \"note\"");
  const TableDefinition table = Define({}, {}, nested);
  EXPECT_THAT(
      NewTableProperties(table).at("hoodie.table.create.schema"),
      HasSubstr(
          R"({"type":"fixed","name":"fixed","namespace":"hoodie.my__t.my__t_record.x.m","size":5,)"));
  const FieldPtr read = Reopen(table).schema->field(3);
  EXPECT_EQ(SqlTypeName(*read), "MAP<STRING, ARRAY<STRUCT<m: DECIMAL(10,5), l: ARRAY<SMALLINT>>>>");
  EXPECT_EQ(FieldProperty(*read, kCommentKey), "a \"note\"");
}

TEST(Define, NamesWhatIsWrong) {
  const std::vector<std::pair<Options, std::string>> properties = {
      {{{"primaryKey", "nope"}}, "primaryKey names nope"},
      {{{"type", "heap"}}, "'heap'"},
      {{{"primary-key", "id"}}, "not primary-key"},
      {{{"primaryKey", "id"}, {"hoodie.table.recordkey.fields", "ts"}}, "twice"},
      {{{"orderingFields", "ts,id"}}, "'9'"},
      {{{"hoodie.index.type", "BUCKET"}}, "needs a primaryKey"},
      {{{"hoodie.table.checksum", "1"}}, "hoodie.table.checksum"}};
  for (const auto& wrong : properties) {
    EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, wrong.second, [&] { return Define(wrong.first); }));
  }
  const std::vector<std::pair<FieldPtr, std::string>> columns = {
      {field("a b", arrow::utf8()), "`a b`"},
      {field("ID", arrow::utf8()), "ID is there twice"},
      {field("_hoodie_file_name", arrow::utf8()), "_hoodie_file_name"},
      {field("m", arrow::map(arrow::int32(), arrow::utf8())), "keys of a map"}};
  for (const auto& wrong : columns) {
    EXPECT_TRUE(
        FailsWith(ErrorKind::kInvalid, wrong.second, [&] { return Define({}, {}, wrong.first); }));
  }
}

TEST(CheckSetting, RefusesOnlyWhatWouldChangeResults) {
  CheckSetting("hoodie.upsert.shuffle.parallelism", "2");
  CheckSetting("hoodie.datasource.write.operation", "BULK_INSERT");
  for (const auto& setting :
       Options{{"hoodie.sql.insert.mode", "strict"},
               {"hoodie.index.type", "HBASE"},
               {"hoodie.write.table.version", "7"},
               {"hoodie.datasource.write.payload.class", "com.example.Payload"}}) {
    EXPECT_TRUE(FailsWith(ErrorKind::kUnsupported, setting.first + "=" + setting.second,
                          [&] { CheckSetting(setting.first, setting.second); }));
  }
}

}  // namespace
}  // namespace lakelet::hudi
