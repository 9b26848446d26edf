#include "hudi/read/base_file.h"

#include <utility>

#include "codec/orc/orc_file.h"
#include "hudi/bootstrap/bootstrap_index.h"
#include "hudi/bootstrap/stitched_source.h"
#include "hudi/read/hfile_records.h"
#include "table/parquet_source.h"

namespace lakelet::hudi {
namespace {

RowSourcePtr OpenSource(Storage& storage, const std::string& path, BaseFormat format,
                        FileLayout layout) {
  auto bytes = storage.Open(path);
  if (format == BaseFormat::kParquet) return ParquetSource(path, bytes, std::move(layout));
  const auto open = [bytes, path, format] {
    return format == BaseFormat::kOrc ? OpenOrcFile(bytes, path) : OpenHFileRecords(bytes, path);
  };
  return FileSource(path, open, std::move(layout));
}

}  // namespace

RowSourcePtr BaseFileSource(const TableState& table, const std::string& partition,
                            const BaseFile& file, FileLayout layout) {
  if (file.instant != kBootstrapInstant) {
    return OpenSource(table.storage(), file.path, file.format, std::move(layout));
  }
  const std::string path = FindBootstrapSource(table, partition, file.file_id);
  return StitchedSource(OpenSource(table.storage(), file.path, file.format, layout),
                        OpenSource(table.storage(), path, file.format, layout), layout.table, path);
}

}  // namespace lakelet::hudi
