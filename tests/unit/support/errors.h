#pragma once

#include <string_view>

#include <gtest/gtest.h>

#include "base/error.h"

namespace lakelet::testing {

/// For EXPECT_TRUE: the action throws an Error of this kind whose message contains `text`.
template <typename Action>
::testing::AssertionResult FailsWith(ErrorKind kind, std::string_view text, const Action& action) {
  try {
    (void)action();
  } catch (const Error& error) {
    if (error.kind() == kind && std::string_view(error.what()).find(text) != std::string::npos) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure()
           << "kind " << static_cast<int>(error.kind()) << ": " << error.what();
  }
  return ::testing::AssertionFailure() << "no error";
}

}  // namespace lakelet::testing
