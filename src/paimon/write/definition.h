#pragma once

#include "paimon/meta/table_schema.h"
#include "table/table.h"

namespace lakelet::paimon {

/// Format::Define().
TableDefinition DefineTable(const Environment& environment, TableDefinition definition);

/// The first schema of a table. Throws as CheckSchema() does.
TableSchema NewSchema(const TableDefinition& definition);

/// Throws Error (kInvalid) for columns, keys and options that do not go together, and that Java
/// would refuse as well.
void CheckSchema(const TableSchema& schema);

}  // namespace lakelet::paimon
