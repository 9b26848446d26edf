#pragma once

#include "base/error.h"

namespace duckdb {
class ErrorData;
}  // namespace duckdb

namespace lakelet::sql {

/// Throws DuckDB's form of an Error, which keeps its kind and message on the way through a query.
[[noreturn]] void ThrowIntoDuckDb(const Error& error);

/// Throws a query's failure as an Error: the original, if ThrowIntoDuckDb carried one.
[[noreturn]] void ThrowFromDuckDb(const duckdb::ErrorData& error);

/// Runs our code inside one of DuckDB's callbacks.
template <typename Action>
auto InsideDuckDb(const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    ThrowIntoDuckDb(error);
  }
}

}  // namespace lakelet::sql
