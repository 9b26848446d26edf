#include "hudi/changes/row_changes.h"

#include <unordered_map>

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>

#include "base/arrow_status.h"
#include "base/error.h"

namespace lakelet::hudi {
namespace {

using Index = SliceRows::Index;

/// Rows of one key before and after. A key repeats where rows were inserted without an index.
struct Pairs {
  std::vector<Index> before;
  std::vector<Index> after;

  void Add(Index old_row, Index new_row) {
    before.push_back(old_row);
    after.push_back(new_row);
  }
};

using RowsByKey = std::unordered_multimap<std::string_view, size_t>;

RowsByKey IndexKeys(const SliceRows& state) {
  RowsByKey rows(state.rows().size());
  for (size_t i = 0; i < state.rows().size(); ++i) rows.emplace(state.rows()[i].key, i);
  return rows;
}

/// Removes and returns a row with this key, if possible one of the same commit.
Index Claim(RowsByKey& unclaimed, const SliceRows& state, const SliceRows::Row& row) {
  const auto [first, last] = unclaimed.equal_range(row.key);
  if (first == last) return std::nullopt;
  auto found = std::find_if(first, last, [&](const auto& entry) {
    return state.rows()[entry.second].commit_time == row.commit_time;
  });
  if (found == last) found = first;
  return unclaimed.extract(found).mapped();
}

void AddUnequal(const SliceRows& before, const SliceRows& after, const Pairs& kept,
                Pairs& changed) {
  const ArrayPtr old_images = before.Images(kept.before);
  const ArrayPtr new_images = after.Images(kept.after);
  const auto options = arrow::EqualOptions::Defaults().nans_equal(true);
  for (int64_t i = 0; i < old_images->length(); ++i) {
    if (!old_images->RangeEquals(i, i + 1, i, new_images, options)) {
      changed.Add(kept.before[i], kept.after[i]);
    }
  }
}

}  // namespace

RowDifference Difference(const SliceRows& before, const SliceRows& after, std::string_view instant,
                         bool merges_columns) {
  RowsByKey unclaimed = IndexKeys(before);
  Pairs changed;
  Pairs kept;
  // Untouched rows claim their old selves first, so that a second row of a key is an insert.
  for (const bool touched : {false, true}) {
    for (size_t i = 0; i < after.rows().size(); ++i) {
      if ((after.rows()[i].commit_time == instant) != touched) continue;
      const Index old_row = Claim(unclaimed, before, after.rows()[i]);
      (old_row && !touched ? kept : changed).Add(old_row, i);
    }
  }
  for (const auto& [key, old_row] : unclaimed) changed.Add(old_row, std::nullopt);
  if (merges_columns) AddUnequal(before, after, kept, changed);

  arrow::StringBuilder operations;
  arrow::StringBuilder keys;
  for (size_t i = 0; i < changed.after.size(); ++i) {
    const Index old_row = changed.before[i];
    const Index new_row = changed.after[i];
    const std::string_view written = old_row ? kUpdateOperation : kInsertOperation;
    Check(operations.Append(new_row ? written : kDeleteOperation));
    Check(keys.Append(new_row ? after.rows()[*new_row].key : before.rows()[*old_row].key));
  }
  return {{Unwrap(operations.Finish()), Unwrap(keys.Finish())},
          std::move(changed.before),
          std::move(changed.after)};
}

ArrayPtr ImagesByKey(const SliceRows& state, const RowChanges& changes, std::string_view absent_for,
                     std::string_view path) {
  const auto& operations = static_cast<const arrow::StringArray&>(*changes.operations);
  const auto& keys = static_cast<const arrow::StringArray&>(*changes.keys);
  const RowsByKey rows = IndexKeys(state);
  std::vector<Index> wanted(keys.length());
  for (int64_t i = 0; i < keys.length(); ++i) {
    if (operations.GetView(i) == absent_for) continue;
    const auto [first, last] = rows.equal_range(keys.GetView(i));
    if (first == last) {
      Fail(ErrorKind::kCorrupt, "{} logs a change of key '{}', which its file group does not hold",
           path, keys.GetView(i));
    }
    wanted[i] = std::ranges::max_element(first, last, {}, [&](const auto& entry) {
                  return state.rows()[entry.second].commit_time;
                })->second;
  }
  return state.Images(wanted);
}

}  // namespace lakelet::hudi
