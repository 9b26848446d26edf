#pragma once

#include "paimon/meta/manifest.h"
#include "table/snapshot.h"

namespace lakelet::paimon {

/// Where writers look keys up, a version above level 0 already includes those on higher levels.
/// Marks these as dead if merging would count them twice. `parts[i]` is `files[i]`, in
/// RecordSchema(); the files are of one bucket.
void HideSuperseded(const TableSchema& schema, std::span<const ManifestEntry> files,
                    std::span<SplitPart> parts);

}  // namespace lakelet::paimon
