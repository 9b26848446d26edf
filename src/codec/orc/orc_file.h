#pragma once

#include <memory>
#include <string>

#include <arrow/io/type_fwd.h>

#include "codec/column_file.h"

namespace lakelet {

/// An ORC file, with one group for each stripe. Timestamps are in nanoseconds.
std::shared_ptr<ColumnFile> OpenOrcFile(const std::shared_ptr<arrow::io::RandomAccessFile>& file,
                                        std::string name);

}  // namespace lakelet
