#pragma once

// Between CREATE TABLE and hoodie.properties.

#include "hudi/schema/table_schema.h"
#include "hudi/table_state.h"
#include "table/table.h"

namespace lakelet::hudi {

/// Format::Define. The session's settings fill in what the properties leave open about the
/// table's layout, such as its version and index.
TableDefinition DefineTable(const Environment& environment, TableDefinition definition);

/// The hoodie.properties of a new table, from the result of DefineTable(). LoadSchema() works on
/// the empty table that has them.
Options NewTableProperties(const TableDefinition& definition);

/// The definition that would create this table again.
TableDefinition DescribeTable(const TableState& table, const TableSchema& schema);

}  // namespace lakelet::hudi
