#include "hudi/changes/slice_rows.h"

#include <numeric>

#include <arrow/array.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/array/concatenate.h>
#include <arrow/compute/api_vector.h>

#include "base/arrow_status.h"
#include "hudi/changes/commit_range.h"
#include "hudi/read/base_file.h"
#include "hudi/schema/meta_columns.h"
#include "storage/path.h"

namespace lakelet::hudi {
namespace {

ArrayPtr Take(const arrow::Array& values, arrow::Int64Builder& indices) {
  return Unwrap(arrow::compute::Take(values, *Unwrap(indices.Finish())));
}

BaseFile BaseFileOf(const TableState& table, const WriteStat& stat) {
  const std::string name(BaseName(stat.path));
  const std::optional<BaseFileName> parsed = ParseBaseFileName(name);
  if (!parsed) {
    Fail(ErrorKind::kCorrupt, "A commit of {} names {} as a data file", table.base_path, stat.path);
  }
  return {*parsed, name, JoinInside(table.base_path, stat.path), stat.file_size_bytes};
}

}  // namespace

TypePtr ImageType(const arrow::Schema& schema) {
  arrow::FieldVector fields = schema.fields();
  std::erase_if(fields, [](const FieldPtr& field) { return IsMetaColumn(field->name()); });
  return arrow::struct_(fields);
}

SliceRows::SliceRows(const TableSchema& schema, const std::vector<SplitPart>& parts)
    : image_type_(ImageType(*schema.visible)), image_columns_(image_type_->num_fields()) {
  std::iota(image_columns_.begin(), image_columns_.end(), schema.MetaColumnCount());
  for (const SplitPart& part : parts) {
    if (!part.source) continue;
    int64_t first_row = 0;
    int number = 0;
    for (const int64_t size : part.source->GroupSizes()) {
      Group group{part.source, number,
                  part.source->Read(number, std::array{kRecordKeyColumn, kCommitTimeColumn})};
      const auto& keys = static_cast<const arrow::StringArray&>(*group.meta_columns[0]);
      const auto& times = static_cast<const arrow::StringArray&>(*group.meta_columns[1]);
      for (int64_t row = 0; row < size; ++row) {
        if (part.dead.Contains(first_row + row)) continue;
        rows_.push_back({keys.GetView(row), times.GetView(row), groups_.size(), row});
      }
      groups_.push_back(std::move(group));
      first_row += size;
      ++number;
    }
  }
}

ArrayPtr SliceRows::Images(std::span<const Index> wanted) const {
  std::vector<std::vector<size_t>> places_by_group(groups_.size());
  for (size_t place = 0; place < wanted.size(); ++place) {
    if (wanted[place]) places_by_group[rows_[*wanted[place]].group].push_back(place);
  }
  // Gathers the rows group by group behind one null, and then puts them in order.
  arrow::ArrayVector pieces = {Unwrap(arrow::MakeArrayOfNull(image_type_, 1))};
  std::vector<int64_t> gathered_at(wanted.size(), 0);
  int64_t gathered = 0;
  arrow::Int64Builder indices;
  for (size_t group = 0; group < groups_.size(); ++group) {
    if (places_by_group[group].empty()) continue;
    for (const size_t place : places_by_group[group]) {
      Check(indices.Append(rows_[*wanted[place]].row_in_group));
      gathered_at[place] = ++gathered;
    }
    const auto columns = groups_[group].source->Read(groups_[group].number, image_columns_);
    pieces.push_back(Take(arrow::StructArray(image_type_, columns[0]->length(), columns), indices));
  }
  Check(indices.AppendValues(gathered_at));
  return Take(*Unwrap(arrow::Concatenate(pieces)), indices);
}

SliceRows RowsOfBaseFile(const SliceReader& reader, const WriteStat& stat) {
  const BaseFile file = BaseFileOf(reader.table(), stat);
  if (!reader.table().storage().Stat(file.path)) FailCleaned(file.instant, file.path);
  const RowSourcePtr rows = BaseFileSource(reader.table(), stat.partition, file,
                                           reader.Layout(stat.partition, file.instant));
  return {reader.schema(), {{rows}}};
}

}  // namespace lakelet::hudi
