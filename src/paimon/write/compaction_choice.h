#pragma once

// Choosing the files to compact.

#include "paimon/write/compaction.h"
#include "paimon/write/settings.h"

namespace lakelet::paimon {

/// The first `files` of a bucket, which are whole sorted runs, and the level that they go to.
struct RunChoice {
  size_t files = 0;
  int32_t level = 0;
};

/// Universal compaction: merges the newest runs while they are of similar size, and all of them
/// once they outweigh the oldest.
std::optional<RunChoice> ChooseRuns(const TableState& table, const WriteSettings& settings,
                                    const Bucket& bucket, CompactionGoal goal);

/// For an append table: lists of neighbouring files, each oldest first.
std::vector<std::vector<ManifestEntry>> ChooseSmallFiles(const TableState& table,
                                                         const WriteSettings& settings,
                                                         const Bucket& bucket, CompactionGoal goal);

}  // namespace lakelet::paimon
