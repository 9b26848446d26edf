#pragma once

// Hudi's use of HFiles: each value is an Avro record. Where the record has a field named `key`,
// writers blank it, because the entry's key repeats it.

#include <memory>
#include <string>
#include <string_view>

#include <arrow/io/type_fwd.h>

#include "codec/column_file.h"

namespace lakelet::hudi {

/// The entry of an HFile's file info that holds the records' schema.
inline constexpr std::string_view kHFileSchemaInfo = "schema";

/// The records of an HFile base file or log block, with their keys restored. They are held in
/// memory, still encoded. Without `schema_json` the schema is the file's own.
std::shared_ptr<ColumnFile> OpenHFileRecords(std::shared_ptr<arrow::io::RandomAccessFile> bytes,
                                             std::string name, std::string_view schema_json = {});

}  // namespace lakelet::hudi
