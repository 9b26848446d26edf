#pragma once

// What the requested file of a compaction or a clustering says.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/options.h"

namespace lakelet::hudi {

/// A file slice as a plan names it. Files are names within the partition's folder.
struct PlannedSlice {
  std::string partition;
  std::string file_id;
  /// Empty in a clustering plan.
  std::string base_instant;
  /// Empty for a slice of logs only.
  std::string base_file;
  std::vector<std::string> log_files;
  /// The path of the source file behind a bootstrapped base file.
  std::string bootstrap_file;
  int64_t base_bytes = 0;
  int64_t log_bytes = 0;
};

/// Each slice becomes a base file of the same group, at the plan's instant.
struct CompactionPlan {
  std::vector<PlannedSlice> slices;
  /// Lakelet scheduled it to execute it at once. If that process dies, the next writer does.
  bool is_immediate = false;
};

/// Slices whose rows are written together into new file groups.
struct ClusteringGroup {
  std::vector<PlannedSlice> slices;
  int output_files = 1;
};

struct ClusteringPlan {
  std::vector<ClusteringGroup> groups;
  std::vector<std::string> sort_columns;
  /// The Java class that is to execute it.
  std::string strategy_class;
  /// Lakelet scheduled it to execute it within one hold of the lock. If that process dies, the
  /// next writer cancels it.
  bool is_immediate = false;
};

CompactionPlan ParseCompactionPlan(std::string_view bytes, std::string_view path);
std::string SerializeCompactionPlan(const CompactionPlan& plan);

/// Empty for the requested file of an overwrite or a partition drop, which holds no plan.
std::optional<ClusteringPlan> ParseClusteringPlan(std::string_view bytes, std::string_view path);
std::string SerializeClusteringPlan(const ClusteringPlan& plan, std::string_view base_path);

/// The requested file of a replace commit that is no clustering.
std::string SerializeReplaceRequest(std::string_view operation);

}  // namespace lakelet::hudi
