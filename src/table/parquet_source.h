#pragma once

#include <memory>
#include <string>

#include "table/file_source.h"

namespace lakelet {

/// A Parquet file that a query engine may also read directly. `file` is exactly its bytes.
RowSourcePtr ParquetSource(std::string path, std::shared_ptr<arrow::io::RandomAccessFile> file,
                           FileLayout layout);

}  // namespace lakelet
