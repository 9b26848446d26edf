#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hudi/view/file_name.h"

namespace lakelet::hudi {

struct BaseFile : BaseFileName {
  std::string name;
  std::string path;
  int64_t size_bytes = 0;
};

struct LogFile : LogFileName {
  std::string name;
  std::string path;
  int64_t size_bytes = 0;
  /// No completed commit names it. Before version 8 an unfinished writer's log looks like any
  /// other, and is deleted if that writer gives up; a reader that finds it gone may go on.
  bool may_vanish = false;
};

enum class PendingPlan : uint8_t { kNone, kCompaction, kClustering };

/// One version of a file group: a base file, logs on top of it, or both.
struct FileSlice {
  std::string partition;
  std::string file_id;
  std::string base_instant;
  std::optional<BaseFile> base;
  /// In the order in which they apply, without change-data files. Which of their blocks count is
  /// for FileView::IsVisible() to say.
  std::vector<LogFile> logs;

  /// A group under a pending compaction takes only logs; one under a clustering takes nothing.
  PendingPlan pending_plan = PendingPlan::kNone;
  std::string pending_instant;

  /// What the next log must be called before version 8: the slice's instant, or that of the
  /// pending compaction, and a version past every log there, committed or not.
  std::string next_log_instant;
  int next_log_version = 1;

  [[nodiscard]] int64_t LogBytes() const;
  [[nodiscard]] int64_t SizeBytes() const;
};

}  // namespace lakelet::hudi
