#include "hudi/schema/alter.h"

#include <gmock/gmock.h>

#include "hudi/commit/table_lifecycle.h"
#include "hudi/definition/definition.h"
#include "sample_table.h"
#include "support/errors.h"
#include "support/temp_folder.h"

namespace lakelet::hudi {
namespace {

using arrow::field;
using ::testing::ElementsAre;
using testing::FailsWith;

class Alter : public ::testing::TestWithParam<const char*> {
 protected:
  Alter() {
    const auto columns = arrow::schema(
        {field("id", arrow::int32()), field("ts", arrow::int64()), field("a", arrow::int8()),
         field("l", arrow::list(arrow::struct_({field("x", arrow::float32())}))),
         field("p", arrow::utf8())});
    const TableDefinition definition =
        DefineTable(environment_, {.name = "t",
                                   .location = path_,
                                   .schema = columns,
                                   .partition_columns = {"p"},
                                   .properties = {{"primaryKey", "id"},
                                                  {"preCombineField", "ts"},
                                                  {"hoodie.write.table.version", GetParam()}}});
    NewTable(environment_, path_, NewTableProperties(definition)).Publish();
  }

  [[nodiscard]] TableState Table() const { return LoadTable(environment_, path_); }
  void Apply(const TableChange& change) const { AlterTable(Table(), {&change, 1}); }
  void AllowEvolution() { environment_.settings["hoodie.schema.evolution.enable"] = "true"; }
  [[nodiscard]] ::testing::AssertionResult Refuses(const TableChange& change,
                                                   std::string_view text) const {
    return FailsWith(ErrorKind::kInvalid, text, [&] { Apply(change); });
  }

  testing::TempFolder folder_;
  std::string path_ = folder_ / "t";
  Environment environment_ = DefaultEnvironment();
};

std::optional<std::string> IdOf(const SchemaPtr& schema, const std::string& name) {
  return FieldProperty(*schema->GetFieldByName(name), kFieldIdKey);
}

TEST_P(Alter, AddsAndWidensColumnsWithoutAHistory) {
  Apply(AddColumn{.field = field("b", arrow::utf8())});
  Apply(AddColumn{.parent = {"L", "element"},
                  .field = field("y", arrow::date32()),
                  .position = ColumnPosition{}});
  Apply(AlterColumn{.column = {"l", "element", "x"}, .type = field("", arrow::float64())});
  Apply(AlterColumn{.column = {"a"},
                    .type = field("", arrow::int16()),
                    .comment = "small",
                    .position = ColumnPosition{}});
  const TableSchema schema = LoadSchema(Table());
  EXPECT_THAT(schema.columns->field_names(), ElementsAre("a", "id", "ts", "l", "b", "p"));
  EXPECT_EQ(SqlTypeName(*schema.columns->field(0)), "SMALLINT");
  EXPECT_EQ(FieldProperty(*schema.columns->field(0), kCommentKey), "small");
  EXPECT_EQ(SqlTypeName(*schema.columns->field(3)), "ARRAY<STRUCT<y: DATE, x: DOUBLE>>");
  EXPECT_FALSE(schema.history);
}

TEST_P(Alter, KeepsIdsThroughRenamesAndNeverReusesOne) {
  EXPECT_TRUE(Refuses(RenameColumn{{"a"}, "b"}, "hoodie.schema.evolution.enable"));
  AllowEvolution();
  Apply(RenameColumn{{"a"}, "b"});
  const std::string renamed_at = Table().timeline.commits().back().time;
  Apply(DropColumn{{"b"}});
  environment_.settings.clear();
  Apply(AddColumn{.field = field("b", arrow::utf8())});
  const TableSchema schema = LoadSchema(Table());
  EXPECT_EQ(IdOf(schema.WrittenAt("20000101000000000"), "a"), "7");
  EXPECT_EQ(IdOf(LoadSchema(Table(), renamed_at).columns, "b"), "7");
  EXPECT_EQ(IdOf(schema.columns, "b"), "12");
}

TEST_P(Alter, IgnoresTheHistoryOfAFailedCommit) {
  AllowEvolution();
  Apply(AddColumn{.field = field("b", arrow::utf8())});
  environment_.storage->Put(Table().MetaPath(".schema/29990101000000000.schemacommit"), "{",
                            Durability::kProcessCrash);
  EXPECT_EQ(IdOf(LoadSchema(Table()).columns, "b"), "12");
}

TEST_P(Alter, RefusesWhatStoredRowsDependOn) {
  AllowEvolution();
  EXPECT_TRUE(Refuses(DropColumn{{"ID"}}, "primary key"));
  EXPECT_TRUE(Refuses(RenameColumn{{"ts"}, "u"}, "ordering field"));
  EXPECT_TRUE(Refuses(AlterColumn{.column = {"p"}, .type = field("", arrow::date32())},
                      "partition column"));
  EXPECT_TRUE(
      Refuses(AlterColumn{.column = {"l", "element", "x"}, .type = field("", arrow::int64())},
              "from FLOAT to BIGINT"));
  EXPECT_TRUE(Refuses(AlterColumn{.column = {"a"}, .nullable = false}, "NOT NULL"));
  EXPECT_TRUE(Refuses(DropColumn{{"l", "element", "x"}}, "only field"));
  EXPECT_TRUE(Refuses(DropColumn{{"_hoodie_file_name"}}, "Hudi's own"));
  EXPECT_TRUE(Refuses(ChangeProperties{.set = {{"hoodie.table.type", "MERGE_ON_READ"}}}, "type"));
  EXPECT_TRUE(Refuses(ChangeProperties{.unset = {"primaryKey"}}, "primaryKey"));
  const std::vector<TableChange> partly_wrong = {DropColumn{{"a"}}, DropColumn{{"nope"}}};
  EXPECT_TRUE(
      FailsWith(ErrorKind::kInvalid, "no column nope", [&] { AlterTable(Table(), partly_wrong); }));
  EXPECT_TRUE(Table().timeline.instants().empty());
}

TEST_P(Alter, ChangesPropertiesAndTheName) {
  Apply(ChangeProperties{
      .set = {
          {"comment", "new"}, {"owner", "x"}, {"hoodie.index.type", "bloom"}, {"type", "COW"}}});
  Apply(ChangeProperties{.unset = {"owner"}});
  Apply(RenameTable{"db", "u"});
  const TableDefinition table = DescribeTable(Table(), LoadSchema(Table()));
  EXPECT_EQ(table.database + "." + table.name + " " + table.comment, "db.u new");
  EXPECT_EQ(table.properties.at("hoodie.index.type"), "BLOOM");
  EXPECT_FALSE(table.properties.contains("owner"));
}

INSTANTIATE_TEST_SUITE_P(Versions, Alter, ::testing::Values("6", "9"));

}  // namespace
}  // namespace lakelet::hudi
