#include <filesystem>
#include <functional>

#include <gmock/gmock.h>

#include "bare_table.h"
#include "hudi/services/savepoints.h"
#include "support/corpus.h"
#include "support/errors.h"

namespace lakelet::hudi {
namespace {

using std::chrono_literals::operator""min;
using testing::FailsWith;
using testing::Fault;

const Options kKeepOneCommit = {{"hoodie.cleaner.commits.retained", "1"}};

void Savepoint(const BareTable& table, const std::string& time) {
  table.Locked([&](TableState& state, const TableLock& lock) {
    CreateSavepoint(state, lock, time, "", "");
  });
}

void RestoreLatest(const BareTable& table) {
  table.Locked(
      [](TableState& state, const TableLock& lock) { RollBackToSavepoint(state, lock, ""); });
}

void Undo(const BareTable& table, const std::string& time) {
  table.Locked(
      [&](TableState& state, const TableLock& lock) { RollBackInstant(state, lock, time); });
}

class ServicesTest : public ::testing::TestWithParam<int> {
 protected:
  void Rewrite(const std::string& file_id, int count) {
    for (int i = 0; i < count; ++i) times_.push_back(table_.Begin().Base(file_id).Commit());
  }

  BareTable table_{GetParam()};
  std::vector<std::string> times_;
};

INSTANTIATE_TEST_SUITE_P(Versions, ServicesTest, ::testing::Values(6, 9),
                         ::testing::PrintToStringParamName());

TEST_P(ServicesTest, CleanKeepsTenCommitsAndAnHourByDefault) {
  Rewrite("a1", 14);
  table_.Clean();
  EXPECT_EQ(table_.DataFiles().size(), 14);
  table_.clock->Sleep(61min);
  table_.Clean();
  EXPECT_EQ(table_.DataFiles().size(), 11);
  EXPECT_EQ(table_.Describe(times_, {.as_of = times_[4]}), "a1:5");
}

TEST_P(ServicesTest, CleanFollowsEachPolicy) {
  Rewrite("a1", 3);
  table_.clock->Sleep(150min);
  Rewrite("a1", 4);
  table_.Clean(
      {{"hoodie.cleaner.policy", "KEEP_LATEST_BY_HOURS"}, {"hoodie.cleaner.hours.retained", "2"}});
  EXPECT_EQ(table_.DataFiles().size(), 5);
  table_.Clean({{"hoodie.clean.commits.retained", "3"}});
  EXPECT_EQ(table_.DataFiles().size(), 4);
  table_.Clean({{"hoodie.clean.fileversions.retained", "2"}});
  EXPECT_EQ(table_.DataFiles().size(), 2);
  EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, "at least 1",
                        [&] { table_.Clean({{"hoodie.clean.commits.retained", "0"}}); }));
}

TEST_P(ServicesTest, CleanSparesWhatAPendingWriteOrPlanReads) {
  times_ = {table_.Begin().Base("a1").Commit(), table_.Begin().Log("a1").Commit()};
  const Instant plan = table_.ScheduleCompaction();
  times_.push_back(table_.Begin(Action::kReplaceCommit).Replace("a1").Commit());
  Rewrite("b1", 3);
  table_.Clean(kKeepOneCommit);
  EXPECT_EQ(table_.DataFiles().size(), 5);
  table_.Compact(plan);
  table_.Clean(kKeepOneCommit);
  EXPECT_EQ(table_.DataFiles().size(), 2);
  EXPECT_FALSE(std::filesystem::exists(table_.path + "/a"));
}

TEST_P(ServicesTest, AnAutomaticCleanListsOnlyWhatWasWrittenEvenIfThatIsArchived) {
  Rewrite("c1", 3);
  table_.Clean(kKeepOneCommit, Trigger::kAutomatic);
  Rewrite("b1", 2);
  table_.Clean(kKeepOneCommit, Trigger::kAutomatic);
  const std::string unlisted = table_.path + "/c/c1_0-0-0_001.parquet";
  table_.storage->Put(unlisted, "", Durability::kProcessCrash);
  Rewrite("a1", 3);
  Rewrite("b1", 3);
  table_.Archive();
  table_.Clean(kKeepOneCommit, Trigger::kAutomatic);
  EXPECT_EQ(table_.storage->List(table_.path + "/a").size(), 2);
  EXPECT_TRUE(std::filesystem::exists(unlisted));
  table_.Clean(kKeepOneCommit, Trigger::kUser);
  EXPECT_FALSE(std::filesystem::exists(unlisted));
}

TEST_P(ServicesTest, AReplaceCommitStaysActiveUntilItsFilesAreCleaned) {
  times_ = {table_.Begin().Base("a1").Commit(),
            table_.Begin(Action::kReplaceCommit).Replace("a1").Base("a2").Commit()};
  Rewrite("b1", 4);
  table_.Archive();
  EXPECT_EQ(table_.Load().timeline.commits().front().time, times_[1]);
  table_.Clean(kKeepOneCommit);
  table_.Archive();
  EXPECT_EQ(table_.Load().timeline.commits().size(), 2);
  EXPECT_EQ(table_.Describe(times_), "a2:2 b1:6");
}

TEST_P(ServicesTest, ArchivalStopsBeforePendingWritesAndDeletesLeftovers) {
  Rewrite("a1", 1);
  const std::string failed = table_.Begin().time();
  table_.clock->Sleep(1min);
  table_.storage->Put(table_.path + "/a/a9_0-0-0_" + failed + ".parquet", "",
                      Durability::kProcessCrash);
  Rewrite("a1", 2);
  const BareWrite pending = table_.Begin();
  Rewrite("a1", 4);
  table_.Archive();
  EXPECT_EQ(table_.Load().timeline.commits().front().time, times_[2]);
  EXPECT_EQ(table_.Describe(times_), "a1:7");
}

TEST_P(ServicesTest, NoInstantStaysBehindArchivedCommitsAndAnArchivedCleanStillBoundsHistory) {
  Rewrite("a1", 4);
  table_.Clean({{"hoodie.clean.commits.retained", "2"}});
  Savepoint(table_, "");
  RestoreLatest(table_);
  table_.Locked([](TableState& state, const TableLock& lock) { DeleteSavepoint(state, lock, ""); });
  Rewrite("a1", 3);
  table_.Archive();
  EXPECT_EQ(table_.Load().timeline.instants().size(), 2);
  EXPECT_EQ(table_.Describe(times_, {.as_of = times_[2]}), "a1:3");
  EXPECT_TRUE(FailsWith(ErrorKind::kNotFound, "cleaned",
                        [&] { return table_.Describe({}, {.as_of = times_[0]}); }));
}

TEST_P(ServicesTest, ACompactionIncludesLogsOfArchivedCommits) {
  table_.Begin().Base("a1").Commit();
  table_.Begin().Log("a1").Commit();
  Rewrite("b1", 3);
  table_.Archive();
  const Instant plan = table_.ScheduleCompaction();
  const TableState state = table_.Load();
  EXPECT_EQ(state.timeline.CompactionPlanOf(plan).slices.at(0).log_files.size(), 1);
}

TEST_P(ServicesTest, TheArchiveKeepsEveryCommitInFewFiles) {
  for (int round = 0; round < 24; ++round) {
    Rewrite("a1", 2);
    table_.Archive();
  }
  const TableState state = table_.Load();
  std::vector<std::string> archived;
  for (const Instant& commit : state.timeline.ArchivedCommits("")) {
    EXPECT_THAT(state.timeline.Metadata(commit).stats.at(0).path,
                ::testing::HasSubstr(commit.time));
    archived.push_back(commit.time);
  }
  EXPECT_EQ(archived, std::vector(times_.begin(), times_.end() - 2));
  EXPECT_LE(table_.storage->List(table_.path + "/" + state.config.archive_folder).size(), 8);
  EXPECT_EQ(table_.Describe(times_, {.as_of = times_[2]}), "a1:3");
}

TEST_P(ServicesTest, ASavepointOutlivesCleaningAndCanBeReturnedTo) {
  times_ = {table_.Begin().Base("a1").Base("b1").Commit(), table_.Begin().Log("a1").Commit()};
  Savepoint(table_, "");
  const auto saved_files = table_.DataFiles();
  table_.Begin().Log("a1").Commit();
  table_.Compact(table_.ScheduleCompaction());
  table_.Begin().Log("a1").Commit();
  table_.Begin(Action::kReplaceCommit).Replace("b1").Commit();
  Rewrite("a1", 3);
  table_.Clean(kKeepOneCommit);
  table_.Archive();
  EXPECT_EQ(table_.Describe(times_, {.as_of = times_[1]}), "a1:1+2 b1:1");
  const TableState stale = table_.Load();
  RestoreLatest(table_);
  EXPECT_EQ(table_.Describe(times_), "a1:1+2 b1:1");
  EXPECT_EQ(table_.DataFiles(), saved_files);
  EXPECT_TRUE(FailsWith(ErrorKind::kConflict, "restore",
                        [&] { BareWrite(stale, Action::kDeltaCommit).Commit(); }));
}

TEST_P(ServicesTest, OnlyTheNewestCommitCanBeRolledBackAndOnlyToAWholeState) {
  Rewrite("a1", 2);
  table_.Clean({{"hoodie.clean.fileversions.retained", "1"}});
  times_.push_back(table_.Begin().Log("a1").Commit());
  EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, "newest first", [&] { Undo(table_, times_[1]); }));
  Undo(table_, times_[2]);
  EXPECT_EQ(table_.Describe(times_), "a1:2");
  EXPECT_EQ(table_.DataFiles().size(), 1);
  EXPECT_TRUE(FailsWith(ErrorKind::kNotFound, "cleaned", [&] { Undo(table_, times_[1]); }));
}

TEST(Scheduling, APlanNamesTheSourceFilesOfABootstrap) {
  if (!std::filesystem::exists(testing::CorpusFolder())) GTEST_SKIP() << "no corpus";
  BareTable table(8);
  table.path = testing::UnpackHudiTable("mor_v8_bootstrap", table.folder);
  table.environment.settings["hoodie.bootstrap.base.path"] = table.path + "/bootstrap_table";
  const Instant plan = table.ScheduleCompaction();
  const std::vector<PlannedSlice> slices = table.Load().timeline.CompactionPlanOf(plan).slices;
  ASSERT_EQ(slices.size(), 8);
  for (const PlannedSlice& slice : slices) {
    EXPECT_TRUE(std::filesystem::is_regular_file(slice.bootstrap_file)) << slice.bootstrap_file;
  }
}

struct Operation {
  const char* name;
  std::function<void(const BareTable&, const std::vector<std::string>&)> run;
  const char* after;
};

TEST_P(ServicesTest, AFaultAtAnyCallLeavesTheOldStateOrTheNew) {
  constexpr const char* kBefore = "a1:3+5 b1:4";
  const std::vector<Operation> operations = {
      {"write", [](auto& table, auto&) { table.Begin().Log("a1").Base("b1").Commit(); },
       "a1:3+5+? b1:?"},
      {"compact", [](auto& table, auto&) { table.Compact(table.ScheduleCompaction()); },
       "a1:? b1:4"},
      {"clean", [](auto& table, auto&) { table.Clean(kKeepOneCommit); }, kBefore},
      {"archive", [](auto& table, auto&) { table.Archive(); }, kBefore},
      {"undo", [](auto& table, auto& times) { Undo(table, times[4]); }, "a1:3 b1:4"},
      {"restore", [](auto& table, auto&) { RestoreLatest(table); }, "a1:3 b1:1"}};
  times_ = {table_.Begin().Base("a1").Base("b1").Commit()};
  Rewrite("a1", 2);
  Savepoint(table_, "");
  Rewrite("b1", 1);
  times_.push_back(table_.Begin().Log("a1").Commit());
  const std::string original = table_.folder / "original";
  std::filesystem::rename(table_.path, original);

  for (const Operation& operation : operations) {
    for (const Fault fault : {Fault::kRefused, Fault::kReplyLost, Fault::kDeath}) {
      for (int calls = 0;; ++calls) {
        std::filesystem::remove_all(table_.path);
        std::filesystem::copy(original, table_.path, std::filesystem::copy_options::recursive);
        table_.storage->Arm(fault, calls);
        std::optional<ErrorKind> failure;
        try {
          operation.run(table_, times_);
        } catch (const Error& error) {
          failure = error.kind();
        }
        const auto struck = table_.storage->Disarm();
        SCOPED_TRACE(operation.name + (" " + struck.value_or("")));
        const std::string state = table_.Describe(times_);
        ASSERT_THAT(state, ::testing::AnyOf(operation.after, failure ? kBefore : operation.after));
        if (operation.name == std::string("write") && failure == ErrorKind::kIo) {
          ASSERT_EQ(state, kBefore);
        }
        if (!struck) break;
        table_.clock->Sleep(61min);
        // A write that finishes a restore has read a state that is gone, and would be retried.
        (void)table_.Begin();
        table_.Begin().Base("c1").Commit();
        ASSERT_EQ(table_.Describe(times_), state + " c1:?");
        const TableState recovered = table_.Load();
        for (const Instant& instant : recovered.timeline.instants()) {
          ASSERT_TRUE(instant.completed() || instant.action == Action::kCompaction ||
                      instant.action == Action::kClean);
        }
      }
    }
  }
}

}  // namespace
}  // namespace lakelet::hudi
