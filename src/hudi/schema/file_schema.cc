#include "hudi/schema/file_schema.h"

#include <ranges>

#include "base/error.h"
#include "codec/orc/orc_file.h"
#include "codec/parquet/parquet_file.h"
#include "hudi/log/data_block.h"
#include "hudi/log/log_file.h"
#include "hudi/read/hfile_records.h"
#include "hudi/view/file_name.h"
#include "storage/path.h"

namespace lakelet::hudi {
namespace {

SchemaPtr SchemaOf(Storage& storage, const std::string& path) {
  if (const auto name = ParseBaseFileName(BaseName(path))) {
    const auto bytes = storage.Open(path);
    if (name->format == BaseFormat::kParquet) return ParquetFile(bytes).schema();
    return (name->format == BaseFormat::kOrc ? OpenOrcFile(bytes, path)
                                             : OpenHFileRecords(bytes, path))
        ->schema();
  }
  const std::vector<LogBlock> blocks = ListBlocks(storage, path);
  for (const LogBlock& block : blocks | std::views::reverse) {
    const bool holds_rows = block.type == BlockType::kAvro || block.type == BlockType::kParquet ||
                            block.type == BlockType::kHFile;
    if (holds_rows && !block.is_torn && !block.IsPartial()) return BlockSchema(block);
  }
  return nullptr;
}

}  // namespace

SchemaPtr NewestFileSchema(const TableState& table) {
  for (const Instant& commit : table.timeline.commits() | std::views::reverse) {
    for (const WriteStat& stat : table.timeline.Metadata(commit).stats) {
      if (stat.path.empty() || stat.writes == 0) continue;
      try {
        if (SchemaPtr schema = SchemaOf(table.storage(), JoinInside(table.base_path, stat.path)))
          return schema;
        break;
      } catch (const Error& error) {
        // If the file belongs to the snapshot, reading it reports this.
        if (error.kind() != ErrorKind::kNotFound && error.kind() != ErrorKind::kCorrupt) throw;
      }
    }
  }
  return nullptr;
}

}  // namespace lakelet::hudi
