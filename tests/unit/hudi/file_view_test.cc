#include "hudi/view/file_view.h"

#include <filesystem>
#include <thread>

#include <gtest/gtest.h>

#include "bare_table.h"
#include "support/errors.h"

namespace lakelet::hudi {
namespace {

using testing::FailsWith;

class FileViewTest : public ::testing::TestWithParam<int> {
 protected:
  BareTable table_{GetParam()};
  std::vector<std::string> times_;
};

INSTANTIATE_TEST_SUITE_P(Versions, FileViewTest, ::testing::Values(6, 9),
                         ::testing::PrintToStringParamName());

TEST_P(FileViewTest, ShowsEachStateInTurn) {
  times_ = {table_.Begin().Base("a1").Log("b1").Commit(),
            table_.Begin().Log("a1").Log("b1").Commit(), table_.Begin().Base("a1").Commit(),
            table_.Begin(Action::kReplaceCommit).Replace("b1").Base("b2").Commit()};
  BareWrite unfinished = table_.Begin();
  unfinished.Log("a1").Base("b2").Base("c1").Log("c2");
  EXPECT_EQ(table_.Describe(times_), "a1:3 b2:4");
  EXPECT_EQ(table_.Describe(times_, {.as_of = times_[0]}), "a1:1 b1:+1");
  EXPECT_EQ(table_.Describe(times_, {.as_of = times_[1]}), "a1:1+2 b1:+1+2");
  EXPECT_EQ(table_.Describe(times_, {.as_of = times_[2]}), "a1:3 b1:+1+2");
}

TEST_P(FileViewTest, APendingCompactionHidesNoUpdate) {
  times_ = {table_.Begin().Base("a1").Commit(), table_.Begin().Log("a1").Commit()};
  const Instant plan = table_.ScheduleCompaction();
  times_.push_back(plan.time);
  times_.push_back(table_.Begin().Log("a1").Commit());
  EXPECT_EQ(table_.Describe(times_), "a1:1+2+4");
  EXPECT_EQ(FileView(table_.Load()).Slices("a")[0].pending_plan, PendingPlan::kCompaction);
  table_.Compact(plan);
  EXPECT_EQ(table_.Describe(times_), "a1:3+4");
}

TEST_P(FileViewTest, APendingClusteringAtTheStartOfTheTimelineStaysInvisible) {
  times_ = {table_.Begin().Base("a1").Commit()};
  const Instant first = table_.Load().timeline.commits().front();
  const Instant plan = table_.ScheduleClustering();
  BareWrite clustering(table_.Load(), plan);
  clustering.Base("a2").Replace("a1");
  times_.push_back(table_.Begin().Base("b1").Commit());
  for (const auto state :
       {InstantState::kRequested, InstantState::kInflight, InstantState::kCompleted}) {
    table_.storage->Delete(table_.Load().timeline.PathOf(first, state));
  }
  EXPECT_EQ(table_.Describe(times_), "a1:1 b1:2");
}

TEST_P(FileViewTest, AMissingOrShortFileIsAnError) {
  table_.Begin().Base("a1").Commit();
  table_.Begin().Base("a1").Commit();
  table_.Begin().Log("a1").Commit();
  const FileSlice slice = FileView(table_.Load()).Slices("a")[0];
  for (const std::string& path : {slice.base->path, slice.logs[0].path}) {
    const std::string content = ReadFile(*table_.storage, path);
    std::filesystem::resize_file(path, 1);
    EXPECT_TRUE(FailsWith(ErrorKind::kCorrupt, path, [&] { return table_.Describe({}); }));
    std::filesystem::remove(path);
    EXPECT_TRUE(FailsWith(ErrorKind::kNotFound, path, [&] { return table_.Describe({}); }));
    table_.storage->Put(path, content, Durability::kProcessCrash);
  }
  std::filesystem::remove_all(table_.path + "/a");
  EXPECT_TRUE(FailsWith(ErrorKind::kNotFound, "is missing", [&] { return table_.Describe({}); }));
}

TEST_P(FileViewTest, PassesOverWhatAFailedTaskLeft) {
  times_ = {table_.Begin().Base("a1").Commit()};
  table_.storage->Put(table_.path + "/a/a2_0-0-0_" + times_[0] + ".parquet", "",
                      Durability::kProcessCrash);
  EXPECT_EQ(table_.Describe(times_), "a1:1");
}

TEST_P(FileViewTest, DoesNotLookIntoPrunedPartitions) {
  table_.Begin().Base("a1").Base("b1").Commit();
  std::filesystem::remove(FileView(table_.Load()).Slices("b")[0].base->path);
  const SliceSelection selection =
      FileView(table_.Load()).Select([](const std::string& partition) { return partition == "a"; });
  EXPECT_EQ(selection.slices.size(), 1);
  EXPECT_EQ(selection.partitions_total, 2);
}

TEST_P(FileViewTest, CleanedHistoryIsAnErrorBeforeAndAfterArchival) {
  for (const char* setting :
       {"hoodie.clean.commits.retained", "hoodie.clean.fileversions.retained"}) {
    const BareTable table(GetParam());
    const std::string first = table.Begin().Base("a1").Base("b1").Commit();
    for (int i = 0; i < 5; ++i) table.Begin().Base("a1").Commit();
    table.Clean({{setting, "1"}});
    const auto read_first = [&] { return table.Describe({}, {.as_of = first}); };
    EXPECT_TRUE(FailsWith(ErrorKind::kNotFound, "cleaned", read_first));
    table.Archive();
    ASSERT_TRUE(table.Load().timeline.IsArchived(first));
    EXPECT_TRUE(FailsWith(ErrorKind::kNotFound, "cleaned", read_first));
  }
}

TEST_P(FileViewTest, ReadersSeeWholeCommitsWhileAnotherCommitsAndArchives) {
  table_.Begin().Base("a1").Base("b1").Commit();
  std::atomic<bool> done = false;
  const std::jthread writer([&] {
    for (int i = 0; i < 24; ++i) {
      table_.Begin().Base("a1").Base("b1").Commit();
      table_.Archive();
    }
    done = true;
  });
  for (std::string newest; !done;) {
    const std::vector<FileSlice> slices = FileView(table_.Load()).Select().slices;
    ASSERT_EQ(slices.size(), 2);
    ASSERT_EQ(slices[0].base_instant, slices[1].base_instant);
    ASSERT_GE(slices[0].base_instant, newest);
    newest = slices[0].base_instant;
  }
}

TEST(FileView, ALogShowsThatAnArchivedBaseFileIsMissing) {
  const BareTable table(6);
  table.Begin().Base("a1").Commit();
  table.Begin().Base("a1").Commit();
  table.Begin().Log("a1").Commit();
  for (int i = 0; i < 2; ++i) table.Begin().Base("b1").Commit();
  table.Archive();
  std::filesystem::remove(FileView(table.Load()).Slices("a")[0].base->path);
  EXPECT_TRUE(FailsWith(ErrorKind::kNotFound, "is missing", [&] { return table.Describe({}); }));
}

TEST(FileView, ALogThatCompletesAfterACompactionFollowsItEvenOnceArchived) {
  const BareTable table(9);
  std::vector<std::string> times = {table.Begin().Base("a1").Commit(),
                                    table.Begin().Log("a1").Commit()};
  {
    BareWrite slow = table.Begin();
    slow.Log("a1");
    const Instant plan = table.ScheduleCompaction();
    table.Compact(plan);
    times.insert(times.end(), {slow.Commit(), plan.time});
  }
  EXPECT_EQ(table.Describe(times), "a1:4+3");
  for (int i = 0; i < 3; ++i) times.push_back(table.Begin().Base("b1").Commit());
  table.Archive();
  table.Clean({{"hoodie.clean.commits.retained", "1"}});
  ASSERT_TRUE(table.Load().timeline.IsArchived(times[3]));
  EXPECT_EQ(table.Describe(times), "a1:4+3 b1:7");
}

}  // namespace
}  // namespace lakelet::hudi
