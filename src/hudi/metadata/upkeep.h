#pragma once

// Keeps the metadata table bounded. The caller holds the data table's lock.

#include "hudi/metadata/metadata_table.h"

namespace lakelet::hudi {

/// Whether enough delta commits have gathered since the last compaction.
bool IsCompactionDue(const MetadataTable& table);

/// False while the logs hold a commit that may yet be rolled back.
bool CanCompact(const MetadataTable& table);

/// Compacts, and is to be called ahead of a delta commit: Java can then still roll that one back.
/// Then deletes the files and instants from before the previous compaction.
void CompactAndTrim(const MetadataTable& table);

}  // namespace lakelet::hudi
