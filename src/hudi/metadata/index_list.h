#pragma once

// What the data table says about its indexes: two lists in hoodie.properties, and a file of
// definitions. Changing either needs the table's lock.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hudi/metadata/column_stats.h"
#include "hudi/metadata/index.h"
#include "hudi/table_state.h"

namespace lakelet::hudi {

struct IndexDefinition {
  std::vector<std::string> columns;
  StatsVersion version = StatsVersion::kV1;
  /// Of a record index: each data partition has file groups of its own.
  bool partitioned = false;
};

using IndexDefinitions = std::map<MetadataIndex, IndexDefinition>;

/// Tables before version 8 have none, and most indexes need none.
IndexDefinitions ReadIndexDefinitions(const TableState& table);

/// What an index without a definition holds.
StatsVersion DefaultStatsVersion(const TableConfig& config);

/// The names of all indexes, finished or not, also of kinds that we do not know.
std::set<std::string> ListedIndexes(const TableConfig& config);

/// Makes `indexes` the table's only ones, and deletes the others' files and definitions; with none,
/// the whole metadata table. Updates `table`. Readers stop trusting an index before its files go.
void KeepOnlyIndexes(TableState& table, const std::set<MetadataIndex>& indexes);

/// Announces indexes whose files are complete. Updates `table`.
void PublishIndexes(TableState& table, const std::set<MetadataIndex>& indexes,
                    const IndexDefinitions& definitions);

}  // namespace lakelet::hudi
