#pragma once

// Java's BinaryRow, in which manifests hold partitions, keys and statistics, and by which rows are
// hashed into buckets. Only primitive types are supported.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"

namespace lakelet::paimon {

/// As manifests store it: a big-endian count of fields, then the row. Equal values give equal
/// bytes.
using BinaryRow = std::string;

/// The 12 bytes of a row without fields.
BinaryRow EmptyRow();

/// Fields of nested types must be null.
BinaryRow EncodeRow(std::span<const Value> values, const arrow::FieldVector& fields);

/// Fields of nested types read as null. Damage throws Error (kCorrupt).
std::vector<Value> DecodeRow(std::string_view row, const arrow::FieldVector& fields);
Value DecodeField(std::string_view row, int position, const arrow::DataType& type);

/// BinaryRow.hashCode().
int32_t RowHash(std::string_view row);

/// The RowHash() of each row of the columns, which have the table's types.
std::vector<int32_t> HashRows(std::span<const ArrayPtr> columns, int64_t rows);

/// The bucket of a fixed-bucket table, under the default bucket function.
inline int32_t BucketOfHash(int32_t hash, int32_t buckets) {
  const int32_t rest = hash % buckets;
  return rest < 0 ? -rest : rest;
}

}  // namespace lakelet::paimon
