#pragma once

// Compaction and clustering at a user's request.

#include <cstdint>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include "hudi/table_state.h"

namespace lakelet::hudi {

struct PlanOrder {
  /// With both, a plan is scheduled only if none is pending.
  bool schedules = true;
  bool executes = true;
  /// The pending plans to execute; all, if none are given.
  std::vector<std::string> instants;
  int64_t limit = std::numeric_limits<int64_t>::max();
  /// The partitions to plan for; all, if none are given.
  std::set<std::string> partitions;
};

struct PlanOutcome {
  std::string time;
  InstantState state = InstantState::kRequested;
  /// The slices of a compaction, or the groups of a clustering.
  int64_t size = 0;
  /// Those of a clustering.
  std::vector<std::string> partitions;
};

/// Both return the plans that they scheduled or executed, oldest first. Writers go on while a
/// compaction runs, and wait for a clustering, which would make them fail.
std::vector<PlanOutcome> RunCompactions(TableState table, const PlanOrder& order);
std::vector<PlanOutcome> RunClusterings(TableState table, const PlanOrder& order);

}  // namespace lakelet::hudi
