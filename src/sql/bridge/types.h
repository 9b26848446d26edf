#pragma once

#include <string>

#include <duckdb/common/types.hpp>
#include <duckdb/common/types/value.hpp>

#include "base/value.h"

namespace lakelet::sql {

/// The type in which queries see a stored type. Every timestamp unit becomes microseconds.
duckdb::LogicalType ToDuckType(const arrow::DataType& type);

/// The column that CREATE TABLE AS makes for a query's column. Unsigned and 128-bit integers
/// widen, and enums, JSON and UUIDs become strings. Throws Error (kUnsupported), naming the
/// column, for a type that no table can hold.
FieldPtr ToField(const std::string& name, const duckdb::LogicalType& type);

duckdb::Value ToDuckValue(const Value& value, const arrow::DataType& type);

/// The stored value that equals `value`, which has the ToDuckType() of `type`, if there is one.
std::optional<Value> FromDuckValue(const duckdb::Value& value, const arrow::DataType& type);

}  // namespace lakelet::sql
