#pragma once

#include <functional>

#include "paimon/commit/buckets.h"

namespace lakelet::paimon {

/// Whether a commit depends on all the rows of a partition staying as they were. May be empty.
using ReadScope = std::function<bool(const BinaryRow& partition)>;

/// Throws Error (kConflict) unless changes that were made for `base` are also right for `current`.
void CheckConflicts(const TableState& base, const TableState& current, const FileChanges& changes,
                    const ReadScope& was_read);

}  // namespace lakelet::paimon
