#pragma once

// What the files of a clean say.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "hudi/timeline/timeline.h"

namespace lakelet::hudi {

/// File names, by partition.
using FilesByPartition = std::map<std::string, std::vector<std::string>>;

struct CleanPlan {
  /// Java's name, such as `KEEP_LATEST_COMMITS`.
  std::string policy;
  /// States from this commit on stay whole. Empty if the policy counts file versions.
  std::string earliest_retained;
  Action earliest_action = Action::kCommit;
  std::string last_commit;
  FilesByPartition files;
  /// Partitions that have no files left afterwards.
  std::vector<std::string> dropped_partitions;
  /// The savepoints that held files back.
  std::vector<std::string> savepoints;
  /// Lakelet cleans within one hold of the lock, so whoever finds its plan pending can finish it.
  bool is_ours = true;

  [[nodiscard]] int64_t FileCount() const;
};

/// Of an active clean, in any state.
CleanPlan ReadCleanPlan(const Timeline& timeline, const Instant& clean);

std::string SerializeCleanPlan(const CleanPlan& plan, std::string_view base_path);

/// The completed file of the clean at `time`, which has carried out `plan`.
std::string SerializeCleanMetadata(const CleanPlan& plan, const std::string& time,
                                   int64_t duration_ms);

/// The `earliest_retained` of a pending, completed or archived clean.
std::string EarliestRetained(const Timeline& timeline, const Instant& clean);

}  // namespace lakelet::hudi
