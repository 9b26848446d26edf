#pragma once

#include <memory>

#include "sql/bridge/lent_files.h"
#include "sql/bridge/part_scan.h"

namespace duckdb {
struct TableFunctionMultiFileInfo;
}

namespace lakelet::sql {

/// Drives DuckDB's own Parquet reader over single files, with a filter for dead rows.
class ParquetScanner {
 public:
  explicit ParquetScanner(duckdb::ClientContext& context);

  /// Null unless the part is Parquet that holds the wanted columns in the table's types.
  /// `first` is the address of the part's first row.
  [[nodiscard]] std::unique_ptr<PartScan> Scan(const ScanRequest& request, const SplitPart& part,
                                               RowAddress first) const;

 private:
  LentFiles files_;
  std::shared_ptr<const duckdb::TableFunctionMultiFileInfo> reader_;
};

}  // namespace lakelet::sql
