#pragma once

// The text of `_hoodie_record_key`.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hudi/keys/key_generator.h"
#include "hudi/keys/key_text.h"

namespace lakelet::hudi {

/// A key that is `prefix` and then the value of one integer or string column. Two rows have the
/// same key exactly when they have the same value there.
struct TypedKey {
  std::string column;
  std::string prefix;
};

/// Spells keys as the table's key generator does. A value; its const methods are thread-safe.
class RecordKeys {
 public:
  /// For a table that has key fields. Throws Error (kUnsupported) for a user's generator class,
  /// and for a key field that `schema` lacks or whose type Java spells in no dependable way.
  RecordKeys(const TableState& table, const arrow::Schema& schema);

  /// The names of the top-level columns that keys are made from, each once.
  [[nodiscard]] std::vector<std::string> Columns() const;

  /// The ways in which Java's releases and write paths may have spelled this table's keys.
  [[nodiscard]] std::vector<RecordKeys> Spellings() const;

  /// Takes on the spelling of a stored key. The configuration does not settle it: Java's releases
  /// and write paths differ. `row` is one row with at least Columns(), and `stored_key` is its
  /// `_hoodie_record_key`. Throws Error (kUnsupported) if no spelling that we know gives that key.
  void Learn(std::string_view stored_key, const arrow::RecordBatch& row);

  /// A utf8 column without nulls. `rows` has at least Columns(), in any order. Throws Error
  /// (kInvalid), naming the columns, for a row whose key fields are all null or empty.
  [[nodiscard]] ArrayPtr Encode(const arrow::RecordBatch& rows) const;

  [[nodiscard]] std::optional<TypedKey> AsTypedKey() const;

 private:
  std::string table_;
  std::vector<NamedField> fields_;
  /// `id:1` and not `1`.
  bool names_fields_ = false;
  bool naming_varies_ = false;
  TimestampSpelling timestamps_;
  std::vector<TimeZone> writer_zones_;
};

}  // namespace lakelet::hudi
