#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/schema.h"
#include "codec/avro/schema.h"

namespace lakelet::avro {

/// Appends the encoding of one row. Throws Error (kInvalid), naming the field, for a value that
/// the schema cannot hold.
using RowEncoder = std::function<void(int64_t row, std::string& out)>;

/// Encodes the rows of `batch` as `record`s, borrowing the schema. Fields are found by name at any
/// depth, and are null where the batch lacks them. Columns have the types of
/// codec/avro/arrow_schema.h, or narrower integers; others throw Error (kInvalid).
RowEncoder RecordEncoder(const Schema& record, const arrow::RecordBatch& batch);

}  // namespace lakelet::avro
