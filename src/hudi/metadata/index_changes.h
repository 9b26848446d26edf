#pragma once

// The records that keep each index current. `stored` is the metadata table so far, or null while it
// is being built.

#include <string>
#include <vector>

#include "hudi/metadata/change_set.h"
#include "hudi/metadata/file_stats.h"
#include "hudi/metadata/group_change.h"
#include "hudi/metadata/metadata_table.h"

namespace lakelet::hudi {

/// Lists the files that a commit wrote.
void AddCommittedFiles(const CommitMetadata& metadata, ChangeSet& changes);

/// Lists every committed file that storage holds.
void AddStoredFiles(const FileView& view, ChangeSet& changes);

/// Removes from `files`, and from `column_stats`, what storage no longer holds in these partitions.
void RemoveVanishedFiles(const MetadataTable& stored, const std::vector<std::string>& partitions,
                         ChangeSet& changes);

/// Gives each new file its statistics and, if `of_partitions`, each partition its exact bounds.
void AddStatistics(const TableState& table, const MetadataTable* stored,
                   const IndexedColumns& columns, const GroupChanges& groups, bool of_partitions,
                   ChangeSet& changes);

/// Notes where keys have come and gone. `time` is that of the commit, which may be inflight.
void AddLocations(const TableState& table, const std::string& time, const GroupChanges& groups,
                  bool partitioned, ChangeSet& changes);

}  // namespace lakelet::hudi
