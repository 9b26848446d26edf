#include <arrow/record_batch.h>
#include <gtest/gtest.h>

#include "bare_table.h"
#include "hudi/format.h"

namespace lakelet::hudi {
namespace {

using std::chrono_literals::operator""min;

struct Shape {
  const char* type;
  const char* version;
};

class UpkeepTest : public ::testing::TestWithParam<Shape> {
 protected:
  UpkeepTest() {
    table_.path = table_.folder / "rows";
    TableDefinition definition{
        .database = "default", .name = "t", .location = table_.path, .schema = schema_};
    definition.partition_columns = {"part"};
    definition.properties = {{"type", GetParam().type},
                             {"primaryKey", "id"},
                             {"hoodie.write.table.version", GetParam().version}};
    const Format& format = HudiFormat();
    format.Create(table_.environment, format.Define(table_.environment, definition))->Commit();
  }

  CommitResult Upsert(int64_t id) {
    const auto write = HudiFormat().Open(table_.environment, table_.path)->Begin({});
    const arrow::ArrayVector row = {RepeatValue(id, arrow::int64(), 1),
                                    RepeatValue(id % 2, arrow::int64(), 1)};
    write->Add({arrow::RecordBatch::Make(schema_, 1, row)}, {});
    return write->Commit();
  }

  BareTable table_{6};
  SchemaPtr schema_ =
      arrow::schema({arrow::field("id", arrow::int64()), arrow::field("part", arrow::int64())});
};

INSTANTIATE_TEST_SUITE_P(Tables, UpkeepTest,
                         ::testing::Values(Shape{"cow", "6"}, Shape{"mor", "9"}),
                         [](const auto& info) {
                           return std::string(info.param.type) + info.param.version;
                         });

TEST_P(UpkeepTest, AThousandCommitsKeepFilesTimelineAndWorkBounded) {
  constexpr int kKeys = 7;
  // Each hundred commits may make this many storage calls, services included.
  constexpr int kCallsPerHundred = 9000;
  for (int hundred = 0; hundred < 10; ++hundred) {
    table_.storage->Arm(testing::Fault::kRefused, kCallsPerHundred);
    for (int i = hundred * 100; i < (hundred + 1) * 100; ++i) {
      table_.clock->Sleep(1min);
      const CommitResult result = Upsert(i % kKeys);
      ASSERT_EQ(result.inserted, i < kKeys ? 1 : 0);
      ASSERT_EQ(result.notes, std::vector<std::string>());
    }
    ASSERT_EQ(table_.storage->Disarm(), std::nullopt);
    EXPECT_LE(table_.DataFiles().size(), 110);
    EXPECT_LE(table_.AllFiles().size(), 260);
    EXPECT_LE(table_.Load().timeline.instants().size(), 40);
  }
  const Timeline timeline = table_.Load().timeline;
  EXPECT_GE(timeline.ArchivedCommits("").size() + timeline.commits().size(), 1000);
}

TEST_P(UpkeepTest, ATableThatAnotherProgramCreatedKeepsItsHistoryUntilARetentionIsSet) {
  Options properties = table_.Load().config.properties;
  properties.erase("lakelet.created");
  WriteTableConfig(*table_.storage, table_.path, properties);
  for (int i = 0; i < 35; ++i) {
    table_.clock->Sleep(10min);
    Upsert(0);
  }
  EXPECT_GE(table_.DataFiles().size(), 35);
  EXPECT_GE(table_.Load().timeline.commits().size(), 35);
  table_.environment.settings["hoodie.clean.commits.retained"] = "2";
  Upsert(0);
  EXPECT_LE(table_.DataFiles().size(), 15);
  EXPECT_EQ(table_.Load().timeline.commits().size(), 20);
}

}  // namespace
}  // namespace lakelet::hudi
