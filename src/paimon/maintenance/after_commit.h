#pragma once

#include <functional>
#include <string>
#include <vector>

#include "paimon/commit/buckets.h"
#include "paimon/commit/table_lock.h"

namespace lakelet::paimon {

/// The upkeep that follows a commit, which `table.latest` is. `written` gives the buckets that it
/// changed, as they are in it. `lock` is the table's, if the caller holds it. The commit stands
/// whatever happens, so failures become the returned notes.
std::vector<std::string> MaintainAfterCommit(const TableState& table,
                                             const std::function<Buckets()>& written,
                                             const TableLock* lock);

}  // namespace lakelet::paimon
