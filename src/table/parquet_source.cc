#include "table/parquet_source.h"

#include <arrow/type.h>

#include "table/column_mapping.h"

namespace lakelet {

ParquetRows::ParquetRows(std::string path, std::shared_ptr<arrow::io::RandomAccessFile> bytes,
                         FileLayout layout)
    : path_(std::move(path)),
      bytes_(std::move(bytes)),
      layout_(std::move(layout)),
      mapped_(FileSource(
          path_, [this] { return file_ = std::make_shared<ParquetFile>(bytes_); }, layout_)) {}

std::optional<DirectParquet> ParquetRows::Direct(std::span<const int> columns) const {
  DirectParquet direct{.path = path_, .file = bytes_};
  for (const int column : columns) {
    const FieldPtr written = WrittenField(layout_, column);
    if (const auto found = layout_.constants.find(column); found != layout_.constants.end()) {
      direct.columns.push_back({.constant = found->second});
    } else if (!written) {
      direct.columns.push_back({.constant = Value()});
    } else if (KeepsMeaning(layout_, column)) {
      direct.columns.push_back({.stored_name = written->name()});
    } else {
      return std::nullopt;
    }
  }
  return direct;
}

const ParquetFile& ParquetRows::file() const {
  (void)mapped_->GroupSizes();
  return *file_;
}

std::optional<EncodedColumn> ParquetRows::Encoded(int group, int column) const {
  const ParquetFile& stored = file();
  const auto position = StoredColumn(layout_, column, *stored.schema());
  if (!position || !KeepsMeaning(layout_, column)) return std::nullopt;
  return stored.Encoded(group, *position);
}

RowSourcePtr ParquetSource(std::string path, std::shared_ptr<arrow::io::RandomAccessFile> file,
                           FileLayout layout) {
  return std::make_shared<ParquetRows>(std::move(path), std::move(file), std::move(layout));
}

}  // namespace lakelet
