#include "table/combined_rows.h"

#include <utility>

namespace lakelet {
namespace {

class CombinedRows final : public RowSource {
 public:
  CombinedRows(SchemaPtr schema, std::vector<PartialSource> parts, const std::vector<Chain>& chains,
               IsUnset is_unset)
      : schema_(std::move(schema)), is_unset_(std::move(is_unset)) {
    for (PartialSource& part : parts) {
      sources_.push_back(std::move(part.source));
      sets_.push_back(std::move(part.sets));
    }
    for (const Chain& chain : chains) {
      versions_.insert(versions_.end(), chain.begin(), chain.end());
      chain_ends_.push_back(versions_.size());
    }
  }

  [[nodiscard]] std::vector<int64_t> GroupSizes() const override {
    return {std::ssize(chain_ends_)};
  }

  [[nodiscard]] std::vector<ArrayPtr> Read(int /*group*/,
                                           std::span<const int> columns) const override {
    const LoadedRows loaded = LoadRows(schema_, sources_, columns, versions_);
    std::vector<ArrayPtr> arrays;
    for (const int column : columns) {
      std::vector<RowRef> chosen;
      size_t start = 0;
      for (const size_t end : chain_ends_) {
        chosen.push_back(loaded.rows[Choose(loaded, column, std::exchange(start, end), end)]);
      }
      arrays.push_back(loaded.pool.Take(column, chosen));
    }
    return arrays;
  }

 private:
  [[nodiscard]] size_t Choose(const LoadedRows& loaded, int column, size_t start,
                              size_t end) const {
    std::optional<size_t> first_with_column;
    for (size_t version = start; version < end; ++version) {
      const std::vector<bool>& sets = sets_[versions_[version].part];
      if (!sets.empty() && !sets[column]) continue;
      const RowRef row = loaded.rows[version];
      if (!is_unset_ || !is_unset_(column, *loaded.pool.Chunk(column, row.chunk), row.row)) {
        return version;
      }
      if (!first_with_column) first_with_column = version;
    }
    return first_with_column.value_or(start);
  }

  SchemaPtr schema_;
  IsUnset is_unset_;
  std::vector<RowSourcePtr> sources_;
  std::vector<std::vector<bool>> sets_;
  std::vector<Place> versions_;
  std::vector<size_t> chain_ends_;
};

}  // namespace

RowSourcePtr CombineRows(SchemaPtr schema, std::vector<PartialSource> parts,
                         const std::vector<Chain>& chains, IsUnset is_unset) {
  return std::make_shared<CombinedRows>(std::move(schema), std::move(parts), chains,
                                        std::move(is_unset));
}

}  // namespace lakelet
