#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "base/value.h"

namespace lakelet {

/// The ordering values of some rows: the columns that say which version of a key is newer.
/// Without columns all rows tie.
class Ordering {
 public:
  Ordering() = default;
  explicit Ordering(std::vector<ArrayPtr> columns);

  /// Column by column, as Compare() orders values. Both sides have columns of the same types.
  [[nodiscard]] std::weak_ordering CompareRow(int64_t row, const Ordering& other,
                                              int64_t other_row) const {
    if (integers_ != nullptr && other.integers_ != nullptr) {
      return integers_[row] <=> other.integers_[other_row];
    }
    return CompareValues(row, other, other_row);
  }

  [[nodiscard]] const std::vector<ArrayPtr>& columns() const { return columns_; }

 private:
  [[nodiscard]] std::weak_ordering CompareValues(int64_t row, const Ordering& other,
                                                 int64_t other_row) const;

  std::vector<ArrayPtr> columns_;
  /// Set for the usual single column of 64-bit integers without nulls.
  const int64_t* integers_ = nullptr;
};

}  // namespace lakelet
