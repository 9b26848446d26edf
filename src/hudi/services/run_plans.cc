#include "hudi/services/run_plans.h"

#include <algorithm>

#include "base/error.h"
#include "hudi/commit/recovery.h"
#include "hudi/services/scheduling.h"
#include "hudi/write/clustering.h"
#include "hudi/write/compaction.h"

namespace lakelet::hudi {
namespace {

std::vector<Instant> ChoosePlans(TableState& table, const TableLock& lock, const PlanOrder& order,
                                 std::vector<Instant> pending,
                                 decltype(ScheduleCompaction)& schedule) {
  if (!order.executes) pending.clear();
  for (const std::string& time : order.instants) {
    if (!order.executes || std::ranges::count(pending, time, &Instant::time) > 0) continue;
    Fail(ErrorKind::kNotFound, "the Hudi table {} has no such plan pending at {}", table.base_path,
         time);
  }
  std::erase_if(pending, [&](const Instant& plan) {
    return !order.instants.empty() && std::ranges::count(order.instants, plan.time) == 0;
  });
  pending.resize(std::clamp<int64_t>(order.limit, 0, std::ssize(pending)));
  if (order.schedules && pending.empty() && order.limit > 0) {
    const PlanRequest request{.partitions = order.partitions, .is_immediate = order.executes};
    if (const auto plan = schedule(table, lock, request)) pending.push_back(*plan);
  }
  return pending;
}

/// Executes the plan, or waits for the process that does, and takes over if that one fails.
void CompleteCompaction(TableState& table, const Instant& plan) {
  constexpr int kMostAttempts = 5;
  constexpr std::chrono::milliseconds kPause(50);
  for (int attempts = 0; !table.timeline.IsCommitted(plan.time);) {
    try {
      table = ExecuteCompaction(table, plan, nullptr);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kConflict) throw;
      if (!HasLiveOwner(table, plan) && ++attempts == kMostAttempts) throw;
      table.environment.CheckCancelled();
      table.environment.clock->Sleep(kPause);
      table = LoadTable(table.environment, table.base_path);
    }
  }
}

InstantState StateAfter(const PlanOrder& order) {
  return order.executes ? InstantState::kCompleted : InstantState::kRequested;
}

}  // namespace

std::vector<PlanOutcome> RunCompactions(TableState table, const PlanOrder& order) {
  if (table.config.type != TableType::kMergeOnRead) {
    Fail(ErrorKind::kInvalid, "the Hudi table {} is copy-on-write, so it has no logs to compact",
         table.base_path);
  }
  std::vector<Instant> plans;
  {
    const TableLock lock(table.environment, table.base_path);
    table = ReloadAndRecover(table, lock);
    plans = ChoosePlans(table, lock, order, PendingCompactions(table.timeline), ScheduleCompaction);
  }
  const Timeline planned = table.timeline;
  std::vector<PlanOutcome> outcomes;
  for (const Instant& plan : plans) {
    outcomes.push_back(
        {plan.time, StateAfter(order), std::ssize(planned.CompactionPlanOf(plan).slices), {}});
    if (order.executes) CompleteCompaction(table, plan);
  }
  return outcomes;
}

std::vector<PlanOutcome> RunClusterings(TableState table, const PlanOrder& order) {
  const TableLock lock(table.environment, table.base_path);
  table = ReloadAndRecover(table, lock);
  std::vector<PlanOutcome> outcomes;
  for (const Instant& plan :
       ChoosePlans(table, lock, order, PendingClusterings(table.timeline), ScheduleClustering)) {
    const std::vector<ClusteringGroup> groups = table.timeline.ClusteringPlanOf(plan)->groups;
    std::set<std::string> partitions;
    for (const ClusteringGroup& group : groups) {
      for (const PlannedSlice& slice : group.slices) partitions.insert(slice.partition);
    }
    outcomes.push_back(
        {plan.time, StateAfter(order), std::ssize(groups), {partitions.begin(), partitions.end()}});
    if (order.executes) table = ExecuteClustering(table, plan, &lock);
  }
  return outcomes;
}

}  // namespace lakelet::hudi
