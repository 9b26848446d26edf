#pragma once

// Finding where upserted keys are stored, and placing the new ones.

#include "hudi/keys/index.h"
#include "hudi/write/incoming_rows.h"
#include "hudi/write/routes.h"

namespace lakelet::hudi {

struct KeyRouting {
  const TableSnapshot* snapshot = nullptr;
  Index index;
  /// The upserts that are updated rows on their way to another partition, sorted.
  std::vector<RowRef> moved;
  /// The partitions whose rows the statement replaces, so that they count as empty.
  std::set<std::string> replaced;

  [[nodiscard]] std::span<const FileSlice> Slices(const std::string& partition) const;
};

/// Routes every upsert of `incoming`, after the changes by address.
void RouteKeys(const KeyRouting& routing, IncomingRows& incoming, Routes& routes);

}  // namespace lakelet::hudi
