#pragma once

#include "hudi/commit/table_lock.h"
#include "hudi/table_state.h"

namespace lakelet::hudi {

/// Executes a pending clustering and returns the table as it then is.
TableState ExecuteClustering(const TableState& table, const Instant& plan, const TableLock* held);

}  // namespace lakelet::hudi
