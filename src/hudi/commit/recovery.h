#pragma once

#include <string>

#include "hudi/commit/table_lock.h"

namespace lakelet::hudi {

/// The claim of a process that has scheduled the plan at `time` only to execute it at once. If it
/// dies the plan is cancelled, so that it keeps no writer out.
std::string PlanClaimName(const std::string& time);

/// The table as it is now, once what dead writers left has been rolled back or finished. Costs one
/// small listing more than ReloadTable() when there is nothing to do.
TableState ReloadAndRecover(const TableState& table, const TableLock& lock);

/// Whether a live process, ours or Java's, is working on the pending instant.
bool HasLiveOwner(const TableState& table, const Instant& instant);

}  // namespace lakelet::hudi
