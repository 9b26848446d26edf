#pragma once

#include <string>
#include <vector>

#include "hudi/commit/table_lock.h"
#include "hudi/table_state.h"

namespace lakelet::hudi {

/// Compacts, clusters, cleans and archives where that has become due; mostly nothing has.
/// `table` is what PendingWrite::Commit() returned for the commit at `time`. The commit stands
/// whatever happens here, so failures are returned as notes for the user.
std::vector<std::string> RunServicesAfterCommit(const TableState& table, const std::string& time,
                                                const TableLock* held);

}  // namespace lakelet::hudi
