#pragma once

#include <future>
#include <thread>

#include "sql/session.h"

namespace lakelet::cli {

/// Shows on standard error how far a slow statement is. Destroying it clears the line.
class ProgressBar {
 public:
  explicit ProgressBar(const sql::Session& session);
  ~ProgressBar();

 private:
  std::promise<void> done_;
  std::thread thread_;
};

}  // namespace lakelet::cli
