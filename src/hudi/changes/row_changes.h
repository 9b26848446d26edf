#pragma once

#include <string_view>
#include <vector>

#include "hudi/changes/slice_rows.h"

namespace lakelet::hudi {

inline constexpr std::string_view kInsertOperation = "i";
inline constexpr std::string_view kUpdateOperation = "u";
inline constexpr std::string_view kDeleteOperation = "d";

/// What one commit did to one file group, as columns with one row for each change.
struct RowChanges {
  ArrayPtr operations;
  ArrayPtr keys;
  /// Of ImageType, and null where the row did not exist. Unset while they have not been read.
  ArrayPtr before;
  ArrayPtr after;
};

/// Changes whose images are still in the two states of the file group.
struct RowDifference {
  RowChanges changes;
  std::vector<SliceRows::Index> before;
  std::vector<SliceRows::Index> after;
};

/// What the commit requested at `instant` changed. A row counts as updated if it bears that commit
/// time. Set `merges_columns` where a losing update can still fill in columns of the stored row:
/// values are then compared too.
RowDifference Difference(const SliceRows& before, const SliceRows& after, std::string_view instant,
                         bool merges_columns);

/// The images of the changed keys in `state`, but for the changes that are `absent_for`.
/// Throws Error (kCorrupt), naming `path`, if one is not there.
ArrayPtr ImagesByKey(const SliceRows& state, const RowChanges& changes, std::string_view absent_for,
                     std::string_view path);

}  // namespace lakelet::hudi
