#pragma once

// BLOB values, which live in `.blob` files or wherever a descriptor in a data file points.

#include <string>

#include "base/schema.h"
#include "storage/storage.h"
#include "table/row_set.h"

namespace lakelet::paimon {

struct Blobs {
  ArrayPtr values;
  /// The rows that keep the value of an older file.
  RowSet unchanged;
};

/// Rows `first` .. `first + count - 1` of a `.blob` file.
Blobs ReadBlobFile(Storage& storage, const std::string& path, int64_t first, int64_t count);

/// The bytes that each descriptor points to. Descriptors hold absolute paths, so a file that is
/// gone is looked for in the table at `location`, with which it may have moved.
ArrayPtr FetchBlobs(Storage& storage, const std::string& location, const arrow::Array& descriptors);

}  // namespace lakelet::paimon
