#pragma once

// INSERT and CREATE TABLE AS, as the query that bridge/feed.h takes.

#include <string>
#include <vector>

#include "sql/statement/statement.h"
#include "table/table.h"

namespace lakelet::sql {

/// `query_columns` names the columns of the statement's query; a VALUES list needs none.
std::string LowerInsert(const Insert& insert, const std::vector<std::string>& query_columns,
                        const TableDefinition& table);

/// `columns` are the query's, from which the table was defined.
std::string LowerCreateAs(const Fragment& query, const std::vector<FieldPtr>& columns,
                          const TableDefinition& table);

}  // namespace lakelet::sql
