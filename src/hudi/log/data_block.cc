#include "hudi/log/data_block.h"

#include <algorithm>

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include "base/bytes.h"
#include "codec/avro/arrow_schema.h"
#include "codec/avro/record_file.h"
#include "hudi/read/hfile_records.h"
#include "table/parquet_source.h"

namespace lakelet::hudi {
namespace {

/// A block's content as a file of its own. Closing it leaves the log file open.
class ContentFile final : public arrow::io::RandomAccessFile {
 public:
  explicit ContentFile(const LogBlock& block)
      : log_(block.file), start_(block.content_offset), size_(block.content_bytes) {}

  using RandomAccessFile::ReadAt;

  arrow::Result<int64_t> ReadAt(int64_t position, int64_t count, bool allow_short_read,
                                void* out) override {
    ARROW_ASSIGN_OR_RAISE(count, Available(position, count, allow_short_read));
    return log_->ReadAt(start_ + position, count, /*allow_short_read=*/false, out);
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(int64_t position, int64_t count,
                                                       bool allow_short_read) override {
    ARROW_ASSIGN_OR_RAISE(count, Available(position, count, allow_short_read));
    return log_->ReadAt(start_ + position, count, /*allow_short_read=*/false);
  }
  arrow::Result<int64_t> Read(int64_t count, void* out) override {
    ARROW_ASSIGN_OR_RAISE(count, ReadAt(position_, count, /*allow_short_read=*/true, out));
    position_ += count;
    return count;
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t count) override {
    ARROW_ASSIGN_OR_RAISE(auto bytes, ReadAt(position_, count, /*allow_short_read=*/true));
    position_ += bytes->size();
    return bytes;
  }
  arrow::Status Seek(int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }
  [[nodiscard]] arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Result<int64_t> GetSize() override { return size_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }

 private:
  [[nodiscard]] arrow::Result<int64_t> Available(int64_t position, int64_t count,
                                                 bool allow_short_read) const {
    if (position < 0 || position > size_ || (!allow_short_read && count > size_ - position)) {
      return arrow::Status::Invalid("a read at ", position, " leaves the log block");
    }
    return std::min(count, size_ - position);
  }

  std::shared_ptr<arrow::io::RandomAccessFile> log_;
  int64_t start_;
  int64_t size_;
  int64_t position_ = 0;
};

std::shared_ptr<ColumnFile> OpenAvroRecords(const LogBlock& block) {
  const std::shared_ptr<arrow::Buffer> content = block.ReadContent();
  ByteReader in(std::string_view(*content), "an Avro block");
  in.BigEndian<int32_t>();  // The version, which has never changed the layout.
  const auto count = in.BigEndian<uint32_t>();
  std::vector<std::string_view> records;
  records.reserve(std::min<size_t>(count, in.remaining() / sizeof(uint32_t)));
  for (size_t fetched = 0; in.remaining() > 0;) {
    // Each length leads to the next, so without this every record would wait for memory.
    const size_t ahead = content->size() - in.remaining() + std::min<size_t>(in.remaining(), 4096);
    for (; fetched < ahead; fetched += 64) __builtin_prefetch(content->data() + fetched);
    records.push_back(in.Take(in.BigEndian<uint32_t>()));
  }
  if (records.size() != count) {
    Fail(ErrorKind::kCorrupt, "an Avro block counts {} records but holds {}", count,
         records.size());
  }
  return avro::RecordFile(avro::ParseSchema(block.schema_json()), std::move(records), content);
}

std::shared_ptr<ColumnFile> OpenRecords(const LogBlock& block) {
  if (block.type != BlockType::kHFile) return OpenAvroRecords(block);
  return OpenHFileRecords(std::make_shared<ContentFile>(block), block.path, block.schema_json());
}

}  // namespace

SchemaPtr BlockSchema(const LogBlock& block) {
  try {
    return avro::ToArrowSchema(*avro::ParseSchema(block.schema_json()));
  } catch (const Error& error) {
    Fail(error.kind(), "Cannot read {}: {}", block.path, error.what());
  }
}

RowSourcePtr BlockSource(const LogBlock& block, FileLayout layout) {
  if (block.type == BlockType::kParquet) {
    return ParquetSource(block.path, std::make_shared<ContentFile>(block), std::move(layout));
  }
  return FileSource(block.path, [block] { return OpenRecords(block); }, std::move(layout));
}

}  // namespace lakelet::hudi
