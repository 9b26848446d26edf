#pragma once

// Commits on the metadata table's own timeline. The caller holds the data table's lock, which
// guards the metadata table too.

#include <string>

#include "hudi/metadata/change_set.h"
#include "hudi/metadata/metadata_table.h"

namespace lakelet::hudi {

/// Makes a new metadata table whose base files hold `content`. Every target in it gets file groups.
void CreateMetadataTable(const TableState& data, ChangeSet content);

/// Writes `changes` as logs, in a delta commit that has the time of the data table's instant.
void AppendDeltaCommit(const MetadataTable& table, const std::string& time, ChangeSet changes);

/// Merges the logs of every file group into a new base file, as the compaction at `time`.
void CompactMetadataTable(const MetadataTable& table, const std::string& time);

/// Takes a delta commit, complete or not, off the timeline and deletes its logs. Throws Error
/// (kUnsupported) if they are shared with other commits, as where Hudi 0.x could append.
void RemoveDeltaCommit(const MetadataTable& table, const Instant& commit);

}  // namespace lakelet::hudi
