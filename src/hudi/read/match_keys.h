#pragma once

#include <optional>
#include <vector>

#include "hudi/keys/record_key.h"
#include "hudi/schema/table_schema.h"
#include "table/key_index.h"
#include "table/predicate.h"

namespace lakelet::hudi {

/// The form in which a table's keys are compared: the key column itself where that is one integer,
/// which decodes many times faster than `_hoodie_record_key`, and otherwise the record key's text.
/// Columns are positions in TableSchema::visible.
class MatchKeys {
 public:
  MatchKeys(const TableState& table, const TableSchema& schema);

  [[nodiscard]] bool are_integers() const { return are_integers_; }

  /// The column that holds the keys, unless they have to be computed.
  [[nodiscard]] std::optional<int> column() const;

  /// The columns that Of() needs.
  [[nodiscard]] std::vector<int> Columns() const;

  /// The keys of rows that have Columns(), by name.
  [[nodiscard]] ArrayPtr Of(const arrow::RecordBatch& rows) const;
  [[nodiscard]] ArrayPtr OfRecordKeys(const ArrayPtr& record_keys) const;

  /// The part of a filter that treats all versions of a key alike.
  [[nodiscard]] Predicate KeyFilter(const Predicate& filter) const;

  /// The only keys that can satisfy the filter, if it names them.
  [[nodiscard]] std::optional<KeyIndex> Wanted(const Predicate& filter) const;

 private:
  std::string table_;
  SchemaPtr schema_;
  bool has_meta_columns_;
  /// Empty for generated keys and for those that only Java can spell.
  std::optional<RecordKeys> record_keys_;
  std::vector<int> key_columns_;
  bool are_integers_ = false;
  /// The key is one string column as it stands.
  bool are_strings_ = false;
};

}  // namespace lakelet::hudi
