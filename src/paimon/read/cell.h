#pragma once

#include <compare>
#include <vector>

#include "base/value.h"

namespace lakelet::paimon {

/// One value of any type, for the few that aggregate functions compute. The default is null.
struct Cell {
  Value value;
  /// A list's elements, a struct's members, or a map's entries as structs of key and value.
  std::vector<Cell> items;
  bool is_nested = false;

  static Cell Nested(std::vector<Cell> items) { return {{}, std::move(items), true}; }

  friend std::weak_ordering operator<=>(const Cell& a, const Cell& b);
  friend bool operator==(const Cell& a, const Cell& b) { return std::is_eq(a <=> b); }
};

inline bool IsNull(const Cell& cell) { return !cell.is_nested && lakelet::IsNull(cell.value); }
using lakelet::IsNull;

Cell CellAt(const arrow::Array& array, int64_t row);

ArrayPtr ArrayOfCells(std::vector<Cell> cells, const TypePtr& type);

}  // namespace lakelet::paimon
