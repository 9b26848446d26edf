#include "hudi/bootstrap/stitched_source.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include <arrow/array/array_base.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/type.h>

#include "base/arrow_status.h"
#include "base/error.h"
#include "hudi/schema/meta_columns.h"

namespace lakelet::hudi {
namespace {

int64_t Sum(std::span<const int64_t> sizes) { return std::reduce(sizes.begin(), sizes.end()); }

class Stitched final : public RowSource {
 public:
  Stitched(RowSourcePtr skeleton, RowSourcePtr source, SchemaPtr schema, std::string source_path)
      : skeleton_(std::move(skeleton)),
        source_(std::move(source)),
        schema_(std::move(schema)),
        source_path_(std::move(source_path)) {}

  [[nodiscard]] std::vector<int64_t> GroupSizes() const override {
    std::vector<int64_t> sizes = source_->GroupSizes();
    if (const int64_t adopted = Sum(skeleton_->GroupSizes()); adopted != Sum(sizes)) {
      Fail(ErrorKind::kCorrupt, "{} had {} rows when it was bootstrapped, but now has {}",
           source_path_, adopted, Sum(sizes));
    }
    return sizes;
  }

  [[nodiscard]] std::vector<ArrayPtr> Read(int group, std::span<const int> columns) const override {
    const std::vector<int64_t> sizes = GroupSizes();
    // The source gives nulls for the meta columns, which it lacks.
    std::vector<ArrayPtr> arrays = source_->Read(group, columns);
    for (size_t i = 0; i < columns.size(); ++i) {
      if (!InSkeleton(columns[i])) continue;
      arrays[i] = SkeletonRows(columns[i], Sum(std::span(sizes).first(group)), sizes[group]);
    }
    return arrays;
  }

  [[nodiscard]] ColumnRange Range(int group, int column) const override {
    return InSkeleton(column) ? ColumnRange() : source_->Range(group, column);
  }

  [[nodiscard]] std::optional<DirectParquet> Direct(std::span<const int> columns) const override {
    if (std::ranges::any_of(columns, [&](int column) { return InSkeleton(column); })) return {};
    (void)GroupSizes();
    return source_->Direct(columns);
  }

 private:
  [[nodiscard]] bool InSkeleton(int column) const {
    return IsMetaColumn(schema_->field(column)->name());
  }

  [[nodiscard]] ArrayPtr SkeletonRows(int column, int64_t first, int64_t count) const {
    arrow::ArrayVector pieces = {Unwrap(arrow::MakeEmptyArray(schema_->field(column)->type()))};
    for (int group = 0; const int64_t size : skeleton_->GroupSizes()) {
      if (first < size && count > 0) {
        pieces.push_back(skeleton_->Read(group, std::array{column})[0]->Slice(first, count));
        count -= pieces.back()->length();
      }
      first = std::max<int64_t>(first - size, 0);
      ++group;
    }
    return Unwrap(arrow::Concatenate(pieces));
  }

  RowSourcePtr skeleton_;
  RowSourcePtr source_;
  SchemaPtr schema_;
  std::string source_path_;
};

}  // namespace

RowSourcePtr StitchedSource(RowSourcePtr skeleton, RowSourcePtr source, SchemaPtr schema,
                            std::string source_path) {
  return std::make_shared<Stitched>(std::move(skeleton), std::move(source), std::move(schema),
                                    std::move(source_path));
}

}  // namespace lakelet::hudi
