#pragma once

#include "hudi/write/incoming_rows.h"
#include "hudi/write/routes.h"
#include "hudi/write/write_job.h"

namespace lakelet::hudi {

/// Everything that one routed task needs. `number` is unique within the commit.
struct GroupTask {
  const WriteJob& job;
  const TableSnapshot& snapshot;
  const IncomingRows& incoming;
  const GroupWrite& write;
  size_t number;

  /// The replacements in the order of their edits, and then the inserts.
  [[nodiscard]] std::vector<RowRef> NewRows() const;

  /// Sets the stat's counts of updates and deletes.
  void CountEdits(WriteStat& stat) const;
};

/// Writes the task's log or base files.
std::vector<WriteStat> WriteGroup(const GroupTask& task);

}  // namespace lakelet::hudi
