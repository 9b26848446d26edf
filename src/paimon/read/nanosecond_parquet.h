#pragma once

#include <memory>

#include <arrow/io/type_fwd.h>

#include "codec/column_file.h"

namespace lakelet::paimon {

/// A Parquet file whose INT96 timestamps keep their nanoseconds. Reading a column of them throws
/// Error (kUnsupported) for a year that is far out of their range.
std::shared_ptr<ColumnFile> OpenNanosecondParquet(
    const std::shared_ptr<arrow::io::RandomAccessFile>& bytes);

}  // namespace lakelet::paimon
