#include "hudi/timeline/timeline.h"

#include <filesystem>

#include <gmock/gmock.h>

#include "bare_table.h"
#include "hudi/java_properties.h"
#include "hudi/timeline/instant_time.h"
#include "support/corpus.h"
#include "support/errors.h"

namespace lakelet::hudi {
namespace {

using testing::FailsWith;

TEST(JavaProperties, ReadsEverySpelling) {
  const Options expected = {{"a", "1"},          {"b", "x y"},  {"c d", "p:q=r"},
                            {"long", "one two"}, {"empty", ""}, {"u", "é😀\t"}};
  EXPECT_EQ(ParseJavaProperties("#note\\\n a = 1\r\n!note\nb:x y\nc\\ d p\\:q=r\n"
                                "long=one \\\n   two\nempty\nu=\\u00e9\\uD83D\\uDE00\\t",
                                "file"),
            expected);
  EXPECT_EQ(ParseJavaProperties(FormatJavaProperties(expected), "file"), expected);
  EXPECT_TRUE(
      FailsWith(ErrorKind::kCorrupt, "file", [] { ParseJavaProperties("a=\\u12", "file"); }));
}

TEST(TableConfig, RefusesANewerVersionByName) {
  EXPECT_TRUE(FailsWith(ErrorKind::kUnsupported, "table version 10",
                        [] { ParseTableConfig(BareProperties(10), "/t"); }));
}

TEST(TableConfig, FallsBackOnTheBackupOfAnInterruptedUpdate) {
  const BareTable table(6);
  const std::string file = table.path + "/.hoodie/hoodie.properties";
  std::filesystem::copy(file, file + ".backup");
  table.storage->Put(file, "hoodie.table.name=t\nhoodie.table.checksum=1",
                     Durability::kProcessCrash);
  EXPECT_EQ(table.Load().config.version, 6);
  std::filesystem::remove(file + ".backup");
  EXPECT_TRUE(FailsWith(ErrorKind::kCorrupt, "checksum", [&] { return table.Load(); }));
  std::filesystem::remove(file);
  EXPECT_TRUE(FailsWith(ErrorKind::kNotFound, table.path, [&] { return table.Load(); }));
}

TEST(PointInTime, TakesSparksSpellings) {
  EXPECT_EQ(ParsePointInTime("20240603015018572"), "20240603015018572");
  EXPECT_EQ(ParsePointInTime("20240603015018"), "20240603015018");
  EXPECT_EQ(ParsePointInTime("20240603"), "20240603000000000");
  EXPECT_EQ(ParsePointInTime("2024-06-03"), "20240603000000000");
  EXPECT_EQ(ParsePointInTime("2024-06-03 01:50:18"), "20240603015018000");
  EXPECT_EQ(ParsePointInTime("2024-06-03T01:50:18.5"), "20240603015018500");
  for (const char* wrong :
       {"", "yesterday", "2024-13-01", "2024-06", "17", "2024-06-03 25:00:00"}) {
    EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, wrong, [&] { ParsePointInTime(wrong); }));
  }
}

TEST(FileNames, RoundTripAndRejectOtherFiles) {
  const std::string base = "f-0_1-2-3_20240603015018572.orc";
  EXPECT_EQ(FormatFileName(ParseBaseFileName(base).value()), base);
  const std::string log = ".f-0_20240603015018572.log.12_1-2-3.cdc";
  EXPECT_EQ(FormatFileName(ParseLogFileName(log).value()), log);
  EXPECT_EQ(ParseLogFileName(".f_20190101000000.log.2").value().version, 2);
  for (const char* other :
       {"_SUCCESS", "part-0.parquet", ".f_1-0-1_2024.parquet.crc", "a_b_c.parquet",
        "..f_2024.log.1_1-0-1.crc", ".hoodie_partition_metadata", ".", ""}) {
    EXPECT_FALSE(ParseBaseFileName(other) || ParseLogFileName(other)) << other;
  }
}

TEST(CommitMetadata, DamageNamesTheFile) {
  for (const char* damaged : {"{\"partitionToWriteStats\"", "[]", "{\"operationType\":7}",
                              "{\"partitionToWriteStats\":{\"p\":[{\"numWrites\":\"x\"}]}}"}) {
    EXPECT_TRUE(FailsWith(ErrorKind::kCorrupt, "1.commit",
                          [&] { ParseCommitMetadata(damaged, "1.commit"); }));
  }
}

TEST(Timeline, EveryTableOfTheCorpusHasWholeSlicesAndAReadableArchive) {
  if (!std::filesystem::exists(testing::CorpusFolder())) GTEST_SKIP() << "no corpus";
  const std::map<std::string, size_t> archived_commits = {{"cow_v9_savepoint_clean_archive", 4},
                                                          {"mor_v6_table_services", 5},
                                                          {"mor_v8_table_services", 5}};
  for (const std::string& name : testing::HudiCorpusTables()) {
    SCOPED_TRACE(name);
    const testing::TempFolder folder;
    const TableState table =
        LoadTable(DefaultEnvironment(), testing::UnpackHudiTable(name, folder));
    EXPECT_NO_THROW(EXPECT_EQ(FileView(table).Select().slices.empty(), name.ends_with("_empty")));
    const std::vector<Instant> archived = table.timeline.ArchivedCommits("");
    EXPECT_EQ(archived.size(), archived_commits.contains(name) ? archived_commits.at(name) : 0);
    for (const Instant& commit : archived) {
      EXPECT_THAT(table.timeline.Metadata(commit).stats, ::testing::Not(::testing::IsEmpty()));
    }
  }
}

}  // namespace
}  // namespace lakelet::hudi
