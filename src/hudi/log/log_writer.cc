#include "hudi/log/log_writer.h"

#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>

#include "base/arrow_status.h"
#include "base/bytes.h"
#include "codec/avro/record_encoder.h"
#include "hudi/log/positions.h"

namespace lakelet::hudi {
namespace {

using Headers = std::map<BlockHeader, std::string_view>;

/// Readers of older tables fail on a header that they do not know.
constexpr int kFirstVersionWithPositions = 8;

void Append(arrow::io::OutputStream& out, BlockType type, const Headers& headers,
            std::string_view content) {
  std::string head;
  AppendBigEndian(head, kLogFormatVersion);
  AppendBigEndian(head, type);
  AppendBigEndian(head, static_cast<int32_t>(headers.size()));
  for (const auto& [key, value] : headers) {
    AppendBigEndian(head, key);
    AppendBigEndian(head, static_cast<int32_t>(value.size()));
    head.append(value);
  }
  AppendBigEndian<uint64_t>(head, content.size());

  std::string tail;
  AppendBigEndian<int32_t>(tail, 0);  // No footers.
  const uint64_t length = head.size() + content.size() + tail.size() + sizeof(uint64_t);
  if (length + kLogMagic.size() + sizeof(uint64_t) >= INT32_MAX) {
    Fail(ErrorKind::kUnsupported, "A log block of {} bytes is too large for Hudi", length);
  }
  AppendBigEndian<uint64_t>(tail, length + kLogMagic.size());

  std::string start(kLogMagic);
  AppendBigEndian(start, length);
  Check(out.Write(start + head));
  if (!content.empty()) Check(out.Write(content));
  Check(out.Write(tail));
}

}  // namespace

void AppendBlock(arrow::io::OutputStream& out, const NewBlock& block, std::string_view content) {
  Headers headers = {{BlockHeader::kInstant, block.instant}};
  if (!block.schema_json.empty()) headers[BlockHeader::kSchema] = block.schema_json;
  const bool has_newer_headers = block.table_version >= kFirstVersionWithPositions;
  if (block.is_partial) {
    if (!has_newer_headers) {
      Fail(ErrorKind::kUnsupported, "Table version {} has no partial log blocks",
           block.table_version);
    }
    headers[BlockHeader::kIsPartial] = "true";
  }
  std::string positions;
  if (has_newer_headers && !block.positions.empty()) {
    positions = EncodePositions(block.positions);
    headers[BlockHeader::kPositions] = positions;
    headers[BlockHeader::kPositionsBaseInstant] = block.base_instant;
  }
  Append(out, block.type, headers, content);
}

void AppendRollbackBlock(arrow::io::OutputStream& out, std::string_view instant,
                         std::string_view target_instant) {
  Append(out, BlockType::kCommand,
         {{BlockHeader::kInstant, instant},
          {BlockHeader::kTargetInstant, target_instant},
          {BlockHeader::kCommand, kRollbackCommand}},
         {});
}

std::string AvroBlockContent(std::string_view schema_json, std::span<const BatchPtr> batches,
                             int table_version) {
  const avro::SchemaRef schema = avro::ParseSchema(schema_json);
  int64_t rows = 0;
  for (const BatchPtr& batch : batches) rows += batch->num_rows();
  std::string content;
  AppendBigEndian(content, ContentVersion(table_version));
  AppendBigEndian(content, static_cast<int32_t>(rows));
  std::string record;
  for (const BatchPtr& batch : batches) {
    const avro::RowEncoder encode = avro::RecordEncoder(*schema, *batch);
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      record.clear();
      encode(row, record);
      AppendBigEndian(content, static_cast<int32_t>(record.size()));
      content.append(record);
    }
  }
  return content;
}

}  // namespace lakelet::hudi
