#pragma once

#include <functional>

#include "paimon/meta/manifest.h"

namespace lakelet::paimon {

/// Stores entries, in order, as new manifests.
using ManifestWriter = std::function<std::vector<ManifestFile>(std::span<const ManifestEntry>)>;

/// The base list for the next snapshot, with the same live files in the same order. Merges once
/// there are `manifest.merge-min-count` small manifests, or many deletions; else reads nothing.
std::vector<ManifestFile> MergeManifests(const TableState& table, std::vector<ManifestFile> base,
                                         const ManifestWriter& write);

}  // namespace lakelet::paimon
