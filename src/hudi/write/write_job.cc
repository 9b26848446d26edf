#include "hudi/write/write_job.h"

#include <arrow/type.h>

#include "hudi/schema/meta_columns.h"

namespace lakelet::hudi {
namespace {

constexpr int kOldestWritableVersion = 4;

ColumnEncoder EncoderOf(const SliceReader& reader) {
  return {reader.schema().stored,
          {GetOption(reader.table().options, "hoodie.parquet.compression.codec", "zstd"),
           {std::string(kMetaColumns[kCommitSequenceColumn])}}};
}

FileShape ShapeOf(const SliceReader& reader, int64_t group_rows) {
  FileShape shape{.encoder = EncoderOf(reader), .group_rows = group_rows};
  for (const FieldPtr& field : reader.schema().stored->fields()) {
    shape.columns.push_back(reader.schema().visible->GetFieldIndex(field->name()));
  }
  return shape;
}

}  // namespace

int64_t MaxFileBytes(const TableState& table) {
  constexpr std::string_view kKey = "hoodie.parquet.max.file.size";
  const int64_t bytes = GetIntOption(table.options, kKey, 120 << 20);
  if (bytes <= 0) Fail(ErrorKind::kInvalid, "{} must be positive, not {}", kKey, bytes);
  return bytes;
}

void RequireWritable(const SliceReader& reader) {
  const TableState& table = reader.table();
  const auto refuse = [&](std::string_view feature) {
    Fail(ErrorKind::kUnsupported, "cannot write to table {}: {}", table.base_path, feature);
  };
  if (table.config.version < kOldestWritableVersion) {
    refuse("its table version, " + std::to_string(table.config.version) + ", is older than 4");
  }
  if (table.config.cdc_enabled && !table.config.populates_meta_fields) {
    refuse("it captures changes but has no meta columns");
  }
  if (table.config.base_format == BaseFormat::kOrc) refuse("its base files are ORC");
  if (table.config.base_format == BaseFormat::kHFile) refuse("its base files are HFile");
  if (reader.schema().avro.find(R"("logicalType":"variant")") != std::string::npos) {
    refuse("it has a VARIANT column");
  }
  if (reader.schema().avro.find(R"("logicalType":"vector")") != std::string::npos) {
    refuse("it has a VECTOR column");
  }
  (void)reader.policy();
}

WriteJob::WriteJob(const SliceReader& reader, PendingWrite& pending, int64_t row_bytes)
    : reader_(&reader),
      pending_(&pending),
      max_file_bytes_(MaxFileBytes(reader.table())),
      shape_(ShapeOf(reader, ChooseGroupRows(row_bytes, max_file_bytes_))) {}

std::map<int, Value> WriteJob::FileConstants(const std::string& partition,
                                             const std::string& file_name) const {
  if (table().config.populates_meta_fields) {
    return {{kPartitionPathColumn, partition}, {kFileNameColumn, file_name}};
  }
  std::map<int, Value> nulls;
  for (int column = 0; column < std::ssize(kMetaColumns); ++column) nulls[column] = Value();
  return nulls;
}

int64_t TypicalRowBytes(const TableSchema& schema) {
  constexpr int64_t kBytesPerColumn = 24;
  return kBytesPerColumn * schema.visible->num_fields();
}

}  // namespace lakelet::hudi
