#pragma once

#include <map>
#include <string>
#include <vector>

#include "hudi/timeline/timeline.h"
#include "hudi/view/file_slice.h"

namespace lakelet::hudi {

/// What the active timeline says of one file group. Borrows from the timeline.
struct GroupHistory {
  struct Write {
    const Instant* commit = nullptr;
    const WriteStat* stat = nullptr;
  };

  /// Oldest first.
  std::vector<Write> writes;
  const Instant* replaced_by = nullptr;
  PendingPlan pending_plan = PendingPlan::kNone;
  std::string pending_instant;
};

/// By file id.
using PartitionHistory = std::map<std::string, GroupHistory>;

/// By partition.
using TableHistory = std::map<std::string, PartitionHistory>;

TableHistory IndexTimeline(const Timeline& timeline);

/// Empty for a group of which the timeline says nothing.
const GroupHistory& HistoryOf(const TableHistory& history, const std::string& partition,
                              const std::string& file_id);

}  // namespace lakelet::hudi
