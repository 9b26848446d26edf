#pragma once

namespace duckdb {
class SelectNode;
}

namespace lakelet::sql {

/// In Spark, `*` starts with the columns that a join is USING; in DuckDB they stay in place. Throws
/// Error (kUnsupported) where the order depends on names that only the tables know.
void PutJoinColumnsFirst(duckdb::SelectNode& select);

}  // namespace lakelet::sql
