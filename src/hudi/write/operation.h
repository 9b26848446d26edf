#pragma once

// What kind of write a statement is, in Java's terms.

#include <string>

#include "hudi/table_state.h"
#include "table/transaction.h"

namespace lakelet::hudi {

/// Whether the write retires whole file groups.
bool Replaces(const WriteOptions& options);
bool ReplacesAll(const WriteOptions& options);

/// Java's name for the write. Throws Error (kUnsupported) if the settings of the session or table
/// turn an INSERT into something that we do not follow.
std::string OperationName(const TableState& table, const WriteOptions& options);

/// Java's INSERT operation adds rows whatever their keys. Throws Error (kInvalid) if `counts` show
/// that following it would store a key twice.
void RequireOnlyNewKeys(const TableState& table, const CommitResult& counts);

}  // namespace lakelet::hudi
