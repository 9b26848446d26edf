#pragma once

#include "paimon/write/records.h"
#include "paimon/write/write_job.h"

namespace lakelet::paimon {

/// Changelog files with `+I`, `-D`, or `-U` and `+U` for each edit, and then `input` as it is.
/// A retraction in an edit counts as no row. Honours `changelog-producer.row-deduplicate`.
std::vector<ManifestEntry> WriteChangelog(const WriteJob& job, const Bucket& bucket,
                                          const RowPool& pool, std::span<const RowEdit> edits,
                                          std::span<const RowRef> input = {});

}  // namespace lakelet::paimon
