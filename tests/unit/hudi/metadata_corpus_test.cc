// The metadata tables that Java wrote, read and continued.

#include <set>

#include <arrow/type.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "codec/avro/datum.h"
#include "hudi/metadata/index_changes.h"
#include "hudi/metadata/metadata_commit.h"
#include "hudi/metadata/metadata_listing.h"
#include "hudi/metadata/upkeep.h"
#include "hudi/view/file_view.h"
#include "support/corpus.h"

namespace lakelet::hudi {
namespace {

using Records = std::map<std::string, nlohmann::json>;

/// The corpus has this many tables with an intact metadata table, at least.
constexpr int kTablesWithMetadata = 20;

class MetadataCorpus : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!exists(testing::CorpusFolder()))
      GTEST_SKIP() << "No corpus at " << testing::CorpusFolder();
  }

  TableState Unpack(const std::string& name) {
    Environment environment = DefaultEnvironment();
    environment.settings["hoodie.metadata.enable"] = "true";
    return LoadTable(environment, testing::UnpackHudiTable(name, folder_));
  }

  /// Returns the number of tables that have the index.
  int ForEachTable(MetadataIndex index, const std::function<void(const MetadataTable&)>& check) {
    int count = 0;
    for (const std::string& name : testing::HudiCorpusTables()) {
      SCOPED_TRACE(name);
      const TableState table = Unpack(name);
      if (!HasIndex(table.config, index) ||
          table.storage().List(MetadataTablePath(table) + "/files").empty()) {
        continue;
      }
      const MetadataTable metadata(table, kMetadataIndexes);
      EXPECT_TRUE(metadata.InStep());
      check(metadata);
      ++count;
    }
    return count;
  }

 private:
  testing::TempFolder folder_;
};

std::set<std::pair<std::string, int64_t>> CurrentFiles(const FileView& view) {
  std::set<std::pair<std::string, int64_t>> files;
  for (const FileSlice& slice : view.Select().slices) {
    if (slice.base) files.emplace(slice.base->path, slice.base->size_bytes);
    for (const LogFile& log : slice.logs) files.emplace(log.path, log.size_bytes);
  }
  return files;
}

/// In our schema, whichever they were written in.
Records AllRecords(const MetadataTable& metadata, MetadataIndex index) {
  Records records;
  for (const FileSlice& slice : metadata.Slices(index)) {
    metadata.Read(slice).ScanEncoded([&](std::string_view key, std::string_view bytes) {
      records[std::string(key)] = avro::DecodeDatum(*RecordSchema(), bytes);
    });
  }
  return records;
}

TEST_F(MetadataCorpus, ListingEqualsStorageBeforeAndAfterCompaction) {
  const auto check = [](const MetadataTable& metadata) {
    const TableState& table = metadata.data();
    const auto expected = CurrentFiles(FileView(table));
    // Only a listing of the storage would find this file group.
    for (const std::string& partition : StorageListing(table)->Partitions()) {
      table.storage().Put(
          table.base_path + "/" + partition + "/stray_0-0-0_20000101000000000.parquet", "x",
          Durability::kProcessCrash);
    }
    EXPECT_EQ(CurrentFiles(FileView(table, {.listing = MetadataListing(table)})), expected);

    std::map<MetadataIndex, Records> before;
    for (const MetadataIndex index : kMetadataIndexes) before[index] = AllRecords(metadata, index);
    if (!CanCompact(metadata)) return;
    CompactAndTrim(metadata);
    const MetadataTable compacted(table, kMetadataIndexes);
    for (const auto& [index, records] : before) {
      EXPECT_EQ(AllRecords(compacted, index), records);
      for (const FileSlice& slice : compacted.Slices(index)) EXPECT_TRUE(slice.logs.empty());
    }
    EXPECT_EQ(CurrentFiles(FileView(table, {.listing = MetadataListing(table)})), expected);
  };
  EXPECT_GE(ForEachTable(MetadataIndex::kFiles, check), kTablesWithMetadata);
}

TEST_F(MetadataCorpus, OurStatisticsAgreeWithJavas) {
  int compared = 0;
  ForEachTable(MetadataIndex::kColumnStats, [&](const MetadataTable& metadata) {
    const TableState& table = metadata.data();
    const IndexedColumns columns = ChooseIndexedColumns(table, ReadIndexDefinitions(table));
    ChangeSet ours;
    AddStatistics(table, nullptr, columns, ChangesFromNothing(FileView(table)), false, ours);
    const Records javas = AllRecords(metadata, MetadataIndex::kColumnStats);
    for (const RecordChange& change : ours.Of(MetadataIndex::kColumnStats)) {
      if (!javas.contains(change.key)) continue;
      const auto record = avro::DecodeDatum(*RecordSchema(), *change.record);
      SCOPED_TRACE(record[kStatsField]["columnName"].dump() +
                   record[kStatsField]["fileName"].dump());
      const auto type = columns.schema.stored
                            ->GetFieldByName(record[kStatsField]["columnName"].get<std::string>())
                            ->type();
      const ColumnStats measured = StatsOf(record, *type).value();
      const auto stored = StatsOf(javas.at(change.key), *type);
      if (!stored) continue;
      const ColumnRange trusted = TrustedRange(*stored, *type);
      EXPECT_TRUE(IsNull(trusted.min) || Compare(trusted.min, measured.min) == 0);
      EXPECT_TRUE(IsNull(trusted.max) || Compare(trusted.max, measured.max) == 0);
      EXPECT_TRUE(trusted.may_be_null || measured.nulls == 0);
      compared += IsNull(trusted.min) ? 0 : 1;
    }
  });
  EXPECT_GT(compared, 500);
}

TEST_F(MetadataCorpus, OurRecordIndexAgreesWithJavas) {
  const auto check = [](const MetadataTable& metadata) {
    ChangeSet ours;
    AddLocations(metadata.data(), "", ChangesFromNothing(FileView(metadata.data())), false, ours);
    std::multimap<std::string, Location> expected;
    std::set<std::string> keys;
    for (const RecordChange& change : ours.Of(MetadataIndex::kRecords)) {
      expected.emplace(change.key, LocationOf(avro::DecodeDatum(*RecordSchema(), *change.record)));
      keys.insert(change.key);
    }
    size_t found = 0;
    metadata.Lookup(metadata.Slices(MetadataIndex::kRecords), {keys.begin(), keys.end()},
                    [&](std::string_view key, const nlohmann::json& record) {
                      const std::pair<const std::string, Location> entry(key, LocationOf(record));
                      EXPECT_EQ(std::ranges::count(expected, entry), 1) << key;
                      ++found;
                    });
    EXPECT_EQ(found, keys.size());
  };
  EXPECT_GE(ForEachTable(MetadataIndex::kRecords, check), 5);
}

TEST_F(MetadataCorpus, OneThatIsBehindOrDamagedIsNotUsed) {
  const TableState table = Unpack("cow_v9_txns_complex_meta");
  const auto expected = CurrentFiles(FileView(table));
  const MetadataTable metadata(table, kMetadataIndexes);
  const LogFile& log = metadata.Slices(MetadataIndex::kFiles)[0].logs.back();
  table.storage().Put(log.path, ReadFile(table.storage(), log.path).substr(0, 3000),
                      Durability::kProcessCrash);
  EXPECT_EQ(CurrentFiles(FileView(table, {.listing = MetadataListing(table)})), expected);

  RemoveDeltaCommit(metadata,
                    *metadata.state().timeline.Find(table.timeline.commits().back().time));
  EXPECT_FALSE(MetadataTable::OpenTrusted(table, kMetadataIndexes));
}

}  // namespace
}  // namespace lakelet::hudi
