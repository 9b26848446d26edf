#include "paimon/maintenance/after_commit.h"

#include <fmt/format.h>

#include "base/error.h"
#include "paimon/write/compaction.h"

namespace lakelet::paimon {

std::vector<std::string> MaintainAfterCommit(const TableState& table,
                                             const std::function<Buckets()>& written,
                                             const TableLock* lock) {
  std::vector<std::string> notes;
  try {
    CompactBuckets(table, written(), CompactionGoal::kDue, lock);
  } catch (const Error& error) {
    // After a conflict, the writer that got there first compacts.
    if (error.kind() != ErrorKind::kConflict)
      notes.push_back(fmt::format("the commit stands, but compaction failed: {}", error.what()));
  }
  return notes;
}

}  // namespace lakelet::paimon
