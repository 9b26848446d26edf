#pragma once

#include <cstdint>

#include "hudi/services/clean.h"

namespace lakelet::hudi {

/// Moves the oldest completed instants to the archive, if there are more active commits than the
/// retention allows. Returns how many. `table` is current, and is kept so.
int64_t ArchiveTimeline(TableState& table, const TableLock& lock, Trigger trigger);

}  // namespace lakelet::hudi
