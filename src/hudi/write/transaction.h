#pragma once

#include <memory>

#include "hudi/schema/table_schema.h"
#include "hudi/table_state.h"
#include "table/table.h"

namespace lakelet::hudi {

/// Table::Begin. `schema` is the one that the statement's rows will come in.
std::unique_ptr<Transaction> BeginTransaction(const TableState& table, const TableSchema& schema,
                                              const WriteOptions& options);

/// Format::Create.
std::unique_ptr<Transaction> BeginCreation(const Environment& environment,
                                           const TableDefinition& definition);

}  // namespace lakelet::hudi
