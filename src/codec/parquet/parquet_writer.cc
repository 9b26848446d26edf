#include "codec/parquet/parquet_writer.h"

#include <map>

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include "base/arrow_status.h"
#include "base/bytes.h"
#include "base/error.h"

namespace lakelet {
namespace {

constexpr std::string_view kMagic = "PAR1";

int64_t FirstPageOffset(const parquet::ColumnChunkMetaData& chunk) {
  return chunk.has_dictionary_page() ? chunk.dictionary_page_offset() : chunk.data_page_offset();
}

/// Describes a chunk whose bytes have moved to `offset`.
void Describe(const parquet::ColumnChunkMetaData& chunk,
              std::shared_ptr<parquet::EncodedStatistics> known, int64_t offset,
              parquet::ColumnChunkMetaDataBuilder& entry) {
  if (!known && chunk.is_stats_set()) known = chunk.encoded_statistics();
  if (known) {
    parquet::EncodedStatistics statistics = *known;
    statistics.set_is_signed(entry.descr()->sort_order() == parquet::SortOrder::SIGNED);
    entry.SetStatistics(statistics);
  }
  std::map<parquet::Encoding::type, int32_t> dictionary_pages;
  std::map<parquet::Encoding::type, int32_t> data_pages;
  for (const parquet::PageEncodingStats& pages : chunk.encoding_stats()) {
    const bool dictionary = pages.page_type == parquet::PageType::DICTIONARY_PAGE;
    (dictionary ? dictionary_pages : data_pages)[pages.encoding] += pages.count;
  }
  const bool has_dictionary = chunk.has_dictionary_page();
  entry.Finish(chunk.num_values(), has_dictionary ? offset : 0, /*index_page_offset=*/-1,
               offset + chunk.data_page_offset() - FirstPageOffset(chunk),
               chunk.total_compressed_size(), chunk.total_uncompressed_size(), has_dictionary,
               has_dictionary && data_pages.contains(parquet::Encoding::PLAIN), dictionary_pages,
               data_pages);
}

}  // namespace

ParquetWriter::ParquetWriter(const ColumnEncoder& encoder, arrow::io::OutputStream& out)
    : out_(&out),
      footer_(parquet::FileMetaDataBuilder::Make(encoder.stored_schema_.get(), encoder.plain_)),
      size_bytes_(kMagic.size()) {
  Check(out_->Write(kMagic));
}

ParquetWriter::~ParquetWriter() = default;

void ParquetWriter::AppendGroup(std::span<const EncodedColumn> columns) {
  parquet::RowGroupMetaDataBuilder& entry = *footer_->AppendRowGroup();
  const int64_t rows = columns[0].metadata->RowGroup(columns[0].group)->num_rows();
  int64_t uncompressed_bytes = 0;
  for (const EncodedColumn& column : columns) {
    const auto group = column.metadata->RowGroup(column.group);
    if (group->num_rows() != rows) Fail(ErrorKind::kCorrupt, "columns differ in length");
    for (int leaf = column.first_leaf; leaf < column.first_leaf + column.leaf_count; ++leaf) {
      const auto chunk = group->ColumnChunk(leaf);
      const int64_t size = chunk->total_compressed_size();
      const auto bytes = Unwrap(column.bytes->ReadAt(FirstPageOffset(*chunk), size));
      if (bytes->size() != size) Fail(ErrorKind::kCorrupt, "a Parquet column is cut short");
      Check(out_->Write(bytes));
      Describe(*chunk, column.statistics, size_bytes_, *entry.NextColumnChunk());
      size_bytes_ += size;
      uncompressed_bytes += chunk->total_uncompressed_size();
    }
  }
  entry.set_num_rows(rows);
  entry.Finish(uncompressed_bytes);
  rows_ += rows;
}

void ParquetWriter::Finish(const Options& footer_entries) {
  const auto entries = std::make_shared<arrow::KeyValueMetadata>();
  for (const auto& [key, value] : footer_entries) entries->Append(key, value);
  std::string tail = footer_->Finish(entries)->SerializeToString();
  AppendLittleEndian(tail, static_cast<uint32_t>(tail.size()));
  tail += kMagic;
  Check(out_->Write(tail));
  size_bytes_ += std::ssize(tail);
}

std::shared_ptr<arrow::Buffer> EncodeParquet(const arrow::RecordBatch& rows,
                                             const ParquetOptions& options,
                                             const Options& footer_entries) {
  const ColumnEncoder encoder(rows.schema(), options);
  std::vector<EncodedColumn> columns(rows.num_columns());
  for (int column = 0; column < rows.num_columns(); ++column) {
    columns[column] = encoder.Encode(column, rows.column(column));
  }
  const auto out = Unwrap(arrow::io::BufferOutputStream::Create());
  ParquetWriter writer(encoder, *out);
  writer.AppendGroup(columns);
  writer.Finish(footer_entries);
  return Unwrap(out->Finish());
}

}  // namespace lakelet
