#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"
#include "hudi/log/log_block.h"

namespace lakelet::hudi {

/// The keys that a block deletes, in stored order.
struct DeleteList {
  ArrayPtr keys;  ///< utf8, without nulls.
  /// For each ordering column, each key's value in that column's unit. Where `has_ordering` is
  /// false the values are null.
  std::vector<std::vector<Value>> ordering;
  /// For each key. A delete without an ordering value removes whatever came before it. Java takes
  /// null, the 32-bit integer 0, and a value of another type than the column's for none.
  std::vector<bool> has_ordering;
};

/// `ordering_types` are those of the table's ordering columns; there may be none.
DeleteList ReadDeletes(const LogBlock& block, std::span<const TypePtr> ordering_types);

/// The content of a delete block, as the readers of `table_version` expect it. `ordering` and
/// `has_ordering` may both be empty. Throws Error (kUnsupported) for a value that the block cannot
/// hold: a decimal with more than 15 places, or several ordering columns before version 9.
std::string DeleteBlockContent(const DeleteList& deletes, std::span<const TypePtr> ordering_types,
                               std::string_view partition_path, int table_version);

}  // namespace lakelet::hudi
