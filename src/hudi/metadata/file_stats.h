#pragma once

// Column statistics of a data table's files.

#include <string>
#include <vector>

#include "hudi/metadata/index_list.h"
#include "hudi/schema/table_schema.h"
#include "hudi/view/file_slice.h"

namespace lakelet::hudi {

/// The columns that `column_stats` and `partition_stats` cover.
struct IndexedColumns {
  TableSchema schema;
  /// In `schema.stored`.
  std::vector<int> positions;
  StatsVersion file_version = StatsVersion::kV1;
  StatsVersion partition_version = StatsVersion::kV1;

  [[nodiscard]] size_t size() const { return positions.size(); }
  [[nodiscard]] const arrow::Field& operator[](size_t i) const;
  [[nodiscard]] std::vector<std::string> Names() const;
};

/// Those that the definition names and those that Java would choose, as far as we can index them.
/// Java adds its choice to the definition at any time, and never fills in what older files lack.
IndexedColumns ChooseIndexedColumns(const TableState& table, const IndexDefinitions& definitions);

/// One entry for each indexed column, or none for a file without rows. Spark skips a file that has
/// statistics but lacks the bounds it asks for, so what a footer does not give is read from the
/// rows.
using FileStats = std::vector<ColumnStats>;

FileStats BaseFileStats(const TableState& table, const IndexedColumns& columns,
                        const std::string& partition, const BaseFile& file);
FileStats LogFileStats(const TableState& table, const IndexedColumns& columns, const LogFile& file);

}  // namespace lakelet::hudi
