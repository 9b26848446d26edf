#include "sql/session.h"

#include <thread>

#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <gtest/gtest.h>

#include "base/value.h"
#include "support/errors.h"
#include "support/temp_folder.h"

namespace lakelet::sql {
namespace {

using testing::FailsWith;

class SessionTest : public ::testing::Test {
 protected:
  Value FirstValue(std::string_view query) {
    return ValueAt(*session_.Execute(query).rows->Next()->column(0), 0);
  }

  testing::TempFolder folder_;
  Session session_{DefaultEnvironment(), {.warehouse = folder_.path()}};
};

TEST_F(SessionTest, GivesCommitsAndTypedBatches) {
  session_.Execute("SET TIME ZONE 'Asia/Tokyo'");
  const Result created =
      session_.Execute("CREATE TABLE t USING hudi AS SELECT TIMESTAMP '1970-01-01 09:00:01' AS a;");
  EXPECT_EQ(created.commit.value_or(CommitResult{}).inserted, 1);
  EXPECT_EQ(created.rows, nullptr);
  EXPECT_EQ(FirstValue("SELECT a FROM t"), Value(int64_t{1'000'000}));
}

TEST_F(SessionTest, GoesOnAfterAnErrorOrAnUnfinishedResult) {
  EXPECT_TRUE(FailsWith(ErrorKind::kNotFound, "default.t", [&] { FirstValue("SELECT * FROM t"); }));
  EXPECT_TRUE(FailsWith(ErrorKind::kInvalid, "the end of the statement",
                        [&] { FirstValue("SELECT 1; SELECT 2"); }));
  EXPECT_EQ(FirstValue("SELECT * FROM range(1000000000000)"), Value(int64_t{0}));
  EXPECT_EQ(FirstValue("SELECT 7"), Value(int64_t{7}));
}

TEST_F(SessionTest, AnotherThreadCancelsAWrite) {
  session_.Execute("CREATE TABLE t (id BIGINT) USING hudi");
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    session_.Cancel();
  });
  EXPECT_TRUE(FailsWith(ErrorKind::kCancelled, "", [&] {
    session_.Execute("INSERT INTO t SELECT id FROM range(1000000000000) WHERE id % 100000 = 0");
  }));
  EXPECT_TRUE(FailsWith(ErrorKind::kCancelled, "", [&] { FirstValue("SELECT 1"); }));
  session_.Resume();
  EXPECT_EQ(FirstValue("SELECT count(*) FROM t"), Value(int64_t{0}));
}

}  // namespace
}  // namespace lakelet::sql
