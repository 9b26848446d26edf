#include "base/parallel.h"

#include <atomic>
#include <vector>

#include <gtest/gtest.h>

#include "support/errors.h"

namespace lakelet {
namespace {

TEST(ParallelForTest, NestedLoopsRunEveryItemOnce) {
  std::vector<std::atomic<int>> calls(400);
  ParallelFor(20, [&](size_t outer) {
    ParallelFor(20, [&](size_t inner) { ++calls[(outer * 20) + inner]; });
  });
  for (const auto& count : calls) EXPECT_EQ(count, 1);
}

TEST(ParallelForTest, AFailureReachesTheCaller) {
  EXPECT_TRUE(testing::FailsWith(ErrorKind::kIo, "item 3", [] {
    ParallelFor(100, [](size_t item) {
      if (item == 3) Fail(ErrorKind::kIo, "item {}", item);
    });
  }));
}

}  // namespace
}  // namespace lakelet
