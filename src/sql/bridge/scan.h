#pragma once

#include <string>
#include <string_view>

#include <duckdb/common/unique_ptr.hpp>

#include "table/snapshot.h"

namespace duckdb {
class Connection;
class TableRef;
}  // namespace duckdb

namespace lakelet::sql {

/// A hidden column of every scan: the row's RowAddress, packed as Feed() expects it.
inline constexpr std::string_view kRowAddressColumn = "_lakelet_row_address";

/// Registers the scan function and the file system that it reads through.
void InstallScan(duckdb::Connection& connection);

/// A FROM item that scans the snapshot, and keeps it alive. EXPLAIN shows it under `table_name`,
/// with `predicates`, `partition`, `inputSplitNum`, `totalFileSize` and `mergedSplitNum`.
duckdb::unique_ptr<duckdb::TableRef> ScanOf(SnapshotPtr snapshot, std::string table_name);

}  // namespace lakelet::sql
