#pragma once

// What a table's merge mode or payload class says about two versions of a key.

#include <span>
#include <vector>

#include "hudi/keys/key_generator.h"
#include "hudi/table_state.h"
#include "table/combined_rows.h"
#include "table/ordering.h"
#include "table/row_set.h"

namespace lakelet::hudi {

struct MergePolicy {
  /// A row that has this value in this column deletes its key.
  struct DeleteMarker {
    std::string column;
    Value value;
  };

  /// Empty where the later commit wins.
  std::vector<NamedField> ordering;
  bool older_wins_ties = false;
  std::vector<DeleteMarker> delete_markers;
  /// Set where a version's gaps are filled from the other versions.
  IsUnset is_unset;

  [[nodiscard]] std::vector<TypePtr> OrderingTypes() const;
  /// `rows` has the markers' columns, by name.
  [[nodiscard]] RowSet DeletesIn(const arrow::RecordBatch& rows) const;
};

/// `rows` has the fields' columns, by name.
Ordering OrderingIn(std::span<const NamedField> fields, const arrow::RecordBatch& rows);

/// Throws Error (kUnsupported), naming the class or strategy, where only Java code can merge.
MergePolicy LoadMergePolicy(const TableState& table, const SchemaPtr& schema);

}  // namespace lakelet::hudi
