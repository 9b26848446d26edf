#pragma once

#include <memory>

#include "paimon/meta/table_state.h"
#include "table/table.h"

namespace lakelet::paimon {

/// Table::Begin().
std::unique_ptr<Transaction> BeginTransaction(const TableState& table, const WriteOptions& options);

/// Format::Create().
std::unique_ptr<Transaction> BeginCreation(const Environment& environment,
                                           const TableDefinition& definition);

}  // namespace lakelet::paimon
