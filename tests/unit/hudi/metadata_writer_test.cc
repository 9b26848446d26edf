// Whatever happens to a commit, the metadata table afterwards says what the data files say.

#include <filesystem>
#include <random>
#include <set>

#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "base/arrow_status.h"
#include "base/error.h"
#include "codec/avro/datum.h"
#include "hudi/format.h"
#include "hudi/metadata/index_changes.h"
#include "support/faulty_storage.h"
#include "support/temp_folder.h"

namespace lakelet::hudi {
namespace {

using testing::Fault;
using Records = std::map<std::string, nlohmann::json>;

/// Rebuilt from nothing, an index must equal the one that was kept up commit by commit.
void ExpectIndexesMatchData(const TableState& table, const MetadataTable& stored) {
  const FileView view(table);
  const GroupChanges groups = ChangesFromNothing(view);
  ChangeSet rebuilt;
  AddStoredFiles(view, rebuilt);
  AddStatistics(table, nullptr, ChooseIndexedColumns(table, ReadIndexDefinitions(table)), groups,
                table.config.version >= 8, rebuilt);
  AddLocations(table, "", groups, false, rebuilt);

  const auto comparable = [](nlohmann::json record) {
    if (record["recordIndexMetadata"].is_object())
      record["recordIndexMetadata"].erase("instantTime");
    return record;
  };
  for (const MetadataIndex index : kMetadataIndexes) {
    Records expected;
    for (const RecordChange& change : rebuilt.Of(index)) {
      if (!change.record) continue;
      expected[change.key] = comparable(avro::DecodeDatum(*RecordSchema(), *change.record));
    }
    Records found;
    for (const FileSlice& slice : stored.Slices(index)) {
      stored.Read(slice).ScanEncoded([&](std::string_view key, std::string_view bytes) {
        // Files that are no longer current keep their statistics until they are cleaned.
        if (index == MetadataIndex::kColumnStats && !expected.contains(std::string(key))) return;
        found[std::string(key)] = comparable(avro::DecodeDatum(*RecordSchema(), bytes));
      });
    }
    EXPECT_TRUE(found == expected) << IndexName(index) << nlohmann::json::diff(expected, found);
  }
}

class ShiftedClock final : public Clock {
 public:
  [[nodiscard]] TimePoint Now() const override { return SystemClock()->Now() + shift; }
  void Sleep(std::chrono::milliseconds duration) override { SystemClock()->Sleep(duration); }

  std::chrono::hours shift{0};
};

class MetadataWriting : public ::testing::TestWithParam<std::tuple<int, const char*>> {
 protected:
  void SetUp() override {
    environment_.storage = storage_;
    environment_.clock = clock_;
    environment_.settings = {{"hoodie.metadata.enable", "true"},
                             {"hoodie.metadata.index.column.stats.enable", "true"},
                             {"hoodie.metadata.record.index.enable", "true"},
                             {"hoodie.metadata.record.index.min.filegroup.count", "2"},
                             {"hoodie.metadata.compact.max.delta.commits", "2"}};
    const auto& [version, type] = GetParam();
    const TableDefinition definition{
        .name = "t",
        .location = path_,
        .schema = schema_,
        .partition_columns = {"part"},
        .properties = {{"type", type},
                       {"primaryKey", "id"},
                       {"hoodie.write.table.version", std::to_string(version)}}};
    HudiFormat().Create(environment_, HudiFormat().Define(environment_, definition))->Commit();
  }

  /// A key with `deleted` set is removed.
  void Write(const std::set<int>& ids, bool deleted = false, const WriteOptions& options = {}) {
    std::vector<std::string> rows;
    for (const int id : ids) rows.push_back(fmt::format(R"([{}, {}, "p{}"])", id, deleted, id % 2));
    const auto array = Unwrap(arrow::json::ArrayFromJSONString(
        arrow::struct_(schema_->fields()), fmt::format("[{}]", fmt::join(rows, ","))));
    const auto table = HudiFormat().Open(environment_, path_);
    const auto transaction = table->Begin(options);
    transaction->Add({.rows = Unwrap(arrow::RecordBatch::FromStructArray(array))}, {});
    transaction->Commit();
  }

  /// Returns whether the table has a metadata table that readers would use.
  bool Check() {
    const TableState table = LoadTable(environment_, path_);
    if (table.config.metadata_partitions.empty()) return false;
    const auto stored = MetadataTable::OpenTrusted(table, kMetadataIndexes);
    EXPECT_TRUE(stored) << "Java would trust a metadata table that is behind";
    if (stored) ExpectIndexesMatchData(table, *stored);
    return stored.has_value();
  }

  testing::TempFolder folder_;
  std::string path_ = folder_ / "t";
  std::shared_ptr<testing::FaultyStorage> storage_ = std::make_shared<testing::FaultyStorage>();
  std::shared_ptr<ShiftedClock> clock_ = std::make_shared<ShiftedClock>();
  Environment environment_ = DefaultEnvironment();
  SchemaPtr schema_ = arrow::schema(
      {{"id", arrow::int32()}, {"_hoodie_is_deleted", arrow::boolean()}, {"part", arrow::utf8()}});
};

TEST_P(MetadataWriting, RandomCommitsKeepEveryIndexExact) {
  std::mt19937 random(5);
  Write({0, 1});
  const auto is_new = [&] {
    return MetadataTable(LoadTable(environment_, path_), kMetadataIndexes).Compactions().empty();
  };
  for (int step = 0; step < 25; ++step) {
    SCOPED_TRACE(step);
    const std::set<int> ids = {static_cast<int>(random() % 12), static_cast<int>(random() % 12)};
    const auto kind = random() % 8;
    Write(ids, kind < 2,
          {.operation =
               kind == 7 ? WriteOptions::Operation::kOverwrite : WriteOptions::Operation::kInsert});
    ASSERT_TRUE(Check());
    ASSERT_TRUE(step < 5 || !is_new()) << "rebuilt, and not continued";
  }
}

TEST_P(MetadataWriting, DeathAtAnyCallLeavesItRightOrRetired) {
  for (int id = 0; id < 5; ++id) Write({id});
  const std::string saved = folder_ / "saved";
  std::filesystem::copy(path_, saved, std::filesystem::copy_options::recursive);
  // The interrupted commit compacts and trims the metadata table first.
  environment_.settings["hoodie.metadata.compact.max.delta.commits"] = "1";
  // Version 8 differs from 9 in nothing that a crash could show.
  const int stride = std::get<0>(GetParam()) == 8 ? 7 : 1;
  for (int calls = 0;; calls += stride) {
    storage_->Arm(Fault::kDeath, calls);
    try {
      Write({1, 8});
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the fault.
    }
    const auto struck = storage_->Disarm();
    if (!struck) break;
    SCOPED_TRACE(*struck);
    // Version 6 cannot tell the dead writer's logs from the table's, so waits for the rollback.
    if (std::get<0>(GetParam()) >= 8) Check();
    ++clock_->shift;  // Its heartbeat has now run out.
    Write({2, 9});
    ASSERT_TRUE(Check());
    std::filesystem::remove_all(path_);
    std::filesystem::copy(saved, path_, std::filesystem::copy_options::recursive);
  }
}

INSTANTIATE_TEST_SUITE_P(VersionsAndTypes, MetadataWriting,
                         ::testing::Values(std::tuple(6, "mor"), std::tuple(8, "cow"),
                                           std::tuple(9, "mor")));

}  // namespace
}  // namespace lakelet::hudi
