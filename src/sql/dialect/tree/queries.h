#pragma once

#include "sql/dialect/dialect.h"
#include "sql/dialect/syntax/edited_query.h"

namespace duckdb {
class QueryNode;
}

namespace lakelet::sql {

/// Resolves the tables of a query that was parsed from `source`, at any depth, and gives its
/// expressions Spark's meaning. Throws Error (kUnsupported) if it holds a statement that writes.
void TranslateQuery(duckdb::Connection& connection, const EditedQuery& source,
                    const TableResolver& resolve, duckdb::QueryNode& query);

}  // namespace lakelet::sql
