#include "paimon/read/tracked_rows.h"

#include <algorithm>
#include <numeric>
#include <set>

#include <arrow/array.h>
#include <arrow/array/builder_primitive.h>

#include "base/arrow_status.h"
#include "base/error.h"
#include "paimon/meta/paths.h"
#include "paimon/meta/types.h"
#include "paimon/read/blobs.h"
#include "table/part_rows.h"

namespace lakelet::paimon {
namespace {

bool IsBlobFile(const DataFile& file) { return FileFormatOf(file) == "blob"; }

/// Blobs and vectors are kept in files of their own, which cover parts of the range.
bool CoversRange(const DataFile& file) {
  return !IsBlobFile(file) && file.name.find(".vector.") == std::string::npos;
}

class TrackedRows final : public RowSource {
 public:
  /// The files come newest first, and `newest` is the first of those that cover the range.
  TrackedRows(const TableState& table, SchemaPtr schema, const std::vector<ManifestEntry>& files,
              const DataFile& newest)
      : storage_(table.environment.storage),
        schema_(std::move(schema)),
        newest_(newest),
        row_id_column_(schema_->num_fields() - 2) {
    for (const ManifestEntry& entry : files) {
      Piece& piece = pieces_.emplace_back();
      piece.first = entry.file.first_row_id.value_or(0) - newest.first_row_id.value_or(0);
      piece.rows = entry.file.rows;
      piece.holds = HeldColumns(table, entry.file);
      piece.path = DataFilePath(table, entry);
      if (!IsBlobFile(entry.file)) piece.source = OpenDataFile(table, schema_, entry);
      if (entry.file.name == newest.name) {
        main_ = piece.source;
        piece.holds[row_id_column_] = piece.holds[row_id_column_ + 1] = true;
      }
    }
  }

  [[nodiscard]] std::vector<int64_t> GroupSizes() const override {
    std::vector<int64_t> sizes = Bounds();
    std::adjacent_difference(sizes.begin(), sizes.end(), sizes.begin());
    sizes.erase(sizes.begin());
    return sizes;
  }

  [[nodiscard]] std::vector<ArrayPtr> Read(int group, std::span<const int> columns) const override {
    const std::vector<int64_t> bounds = Bounds();
    std::vector<ArrayPtr> arrays;
    for (const int column : columns) {
      const ArrayPtr values = ReadColumn(column, bounds[group], bounds[group + 1]);
      arrays.push_back(column < row_id_column_ ? values
                                               : FillTracking(column, *values, bounds[group]));
    }
    return arrays;
  }

  [[nodiscard]] std::optional<DirectParquet> Direct(std::span<const int> columns) const override {
    const bool all_in_main = std::ranges::all_of(columns, [&](int column) {
      const auto holder =
          std::ranges::find_if(pieces_, [&](const Piece& piece) { return piece.holds[column]; });
      return column < row_id_column_ && holder != pieces_.end() && holder->source == main_;
    });
    return all_in_main ? main_->Direct(columns) : std::nullopt;
  }

 private:
  struct Piece {
    /// Null for a blob file.
    RowSourcePtr source;
    std::string path;
    int64_t first = 0;
    int64_t rows = 0;
    std::vector<bool> holds;
  };

  [[nodiscard]] std::vector<bool> HeldColumns(const TableState& table, const DataFile& file) const {
    std::set<int> ids;
    const auto written = LoadSchema(table, file.schema_id);
    for (const FieldPtr& field : written->columns->fields()) {
      if (!file.written_columns || std::ranges::count(*file.written_columns, field->name()) > 0)
        ids.insert(FieldId(*field));
    }
    std::vector<bool> holds(schema_->num_fields());
    for (int column = 0; column < row_id_column_; ++column)
      holds[column] = ids.contains(FieldId(*schema_->field(column)));
    return holds;
  }

  /// Where groups start, and the end. No group spans two blob files, which keeps it small.
  [[nodiscard]] std::vector<int64_t> Bounds() const {
    std::set<int64_t> bounds = {0};
    for (const int64_t rows : main_->GroupSizes()) bounds.insert(*bounds.rbegin() + rows);
    const int64_t end = *bounds.rbegin();
    for (const Piece& piece : pieces_) bounds.insert(std::clamp<int64_t>(piece.first, 0, end));
    return {bounds.begin(), bounds.end()};
  }

  [[nodiscard]] Blobs ReadPiece(const Piece& piece, int column, int64_t first,
                                int64_t count) const {
    if (!piece.source) {
      if (!IsBlob(*schema_->field(column))) {
        Fail(ErrorKind::kUnsupported,
             "column {} has BLOB values inside another type, which is not supported",
             schema_->field(column)->name());
      }
      return ReadBlobFile(*storage_, piece.path, first, count);
    }
    std::vector<Place> places(count);
    for (int64_t row = 0; row < count; ++row) places[row].row = first + row;
    const LoadedRows loaded = LoadRows(schema_, {&piece.source, 1}, {&column, 1}, places);
    return {loaded.pool.Take(column, loaded.rows)};
  }

  [[nodiscard]] ArrayPtr ReadColumn(int column, int64_t begin, int64_t end) const {
    const TypePtr& type = schema_->field(column)->type();
    // Rows start as the one null of chunk 0.
    std::vector<ArrayPtr> chunks = {RepeatValue({}, type, 1)};
    std::vector<RowRef> rows(end - begin);
    int64_t missing = end - begin;
    for (const Piece& piece : pieces_) {
      const int64_t first = std::max(begin, piece.first);
      const int64_t count = std::min(end, piece.first + piece.rows) - first;
      if (missing == 0 || count <= 0 || !piece.holds[column]) continue;
      const auto [values, unchanged] = ReadPiece(piece, column, first - piece.first, count);
      for (uint32_t row = 0; row < count; ++row) {
        RowRef& ref = rows[first - begin + row];
        if (ref.chunk != 0 || unchanged.Contains(row)) continue;
        ref = {static_cast<uint32_t>(chunks.size()), row};
        --missing;
      }
      chunks.push_back(values);
    }
    return Gather(type, chunks, rows);
  }

  /// A file stores these columns only for rows that were copied into it.
  [[nodiscard]] ArrayPtr FillTracking(int column, const arrow::Array& stored, int64_t first) const {
    arrow::Int64Builder values;
    for (int64_t row = 0; row < stored.length(); ++row) {
      std::optional<int64_t> value = static_cast<const arrow::Int64Array&>(stored)[row];
      if (!value && column != row_id_column_) value = newest_.max_sequence;
      if (!value && newest_.first_row_id) value = *newest_.first_row_id + first + row;
      Check(values.AppendOrNull(value));
    }
    return Unwrap(values.Finish());
  }

  std::shared_ptr<Storage> storage_;
  SchemaPtr schema_;
  DataFile newest_;
  int row_id_column_;
  std::vector<Piece> pieces_;
  RowSourcePtr main_;
};

}  // namespace

SplitPart OpenTrackedRows(const TableState& table, const SchemaPtr& wanted,
                          std::vector<ManifestEntry> files, const VectorLocations& vectors) {
  std::ranges::sort(files, std::greater(), [](const ManifestEntry& entry) {
    return std::tie(entry.file.max_sequence, entry.file.name);
  });
  std::vector<const DataFile*> covering;
  for (const ManifestEntry& entry : files) {
    if (CoversRange(entry.file)) covering.push_back(&entry.file);
  }
  const auto same_rows = [&](const DataFile* file) {
    return file->rows == covering[0]->rows && file->first_row_id == covering[0]->first_row_id;
  };
  if (covering.empty() || !std::ranges::all_of(covering, same_rows)) {
    Fail(ErrorKind::kCorrupt, "the files that share row ids with {} do not line up",
         DataFilePath(table, files[0]));
  }
  // The deletion vector of the range belongs to its oldest file.
  return {std::make_shared<TrackedRows>(table, wanted, files, *covering[0]),
          DeletedRows(table, *covering.back(), vectors)};
}

}  // namespace lakelet::paimon
