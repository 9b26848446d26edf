#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/options.h"
#include "base/schema.h"

namespace lakelet::paimon {

/// The content of one `schema/schema-N` file.
struct TableSchema {
  int64_t id = 0;
  SchemaPtr columns;
  int highest_field_id = -1;
  std::vector<std::string> partition_keys;
  std::vector<std::string> primary_keys;
  /// With the defaults that older versions of the file imply.
  Options options;
  std::string comment;
  int64_t time_millis = 0;

  [[nodiscard]] bool has_primary_key() const { return !primary_keys.empty(); }
};

/// Throws Error (kCorrupt), naming `path`.
TableSchema ParseSchemaFile(std::string_view text, std::string_view path);
std::string SerializeSchema(const TableSchema& schema);

/// Positions in `schema.columns`. Throws Error (kInvalid) for a name that is no column.
std::vector<int> ColumnsNamed(const TableSchema& schema, std::span<const std::string> names);
std::vector<int> PartitionColumns(const TableSchema& schema);
/// The primary key without the partition columns: what files are sorted by.
std::vector<int> KeyColumns(const TableSchema& schema);
/// Those of `bucket-key`, or else KeyColumns().
std::vector<int> BucketColumns(const TableSchema& schema);
/// Those of `sequence.field`.
std::vector<int> SequenceColumns(const TableSchema& schema);

arrow::FieldVector FieldsAt(const TableSchema& schema, std::span<const int> columns);

/// The values of `_VALUE_KIND`.
enum class RowKind : int8_t { kInsert, kUpdateBefore, kUpdateAfter, kDelete };

inline bool IsRetraction(RowKind kind) {
  return kind == RowKind::kUpdateBefore || kind == RowKind::kDelete;
}

/// `+I`, `-U`, `+U` or `-D`.
std::string_view RowKindText(RowKind kind);

inline constexpr std::string_view kKeyPrefix = "_KEY_";
inline constexpr std::string_view kSequenceNumber = "_SEQUENCE_NUMBER";
inline constexpr std::string_view kValueKind = "_VALUE_KIND";
inline constexpr std::string_view kRowId = "_ROW_ID";

/// A version of a key in memory: the table's columns, `_SEQUENCE_NUMBER` (int64), and then
/// `_VALUE_KIND` (int8).
SchemaPtr RecordSchema(const TableSchema& schema);

}  // namespace lakelet::paimon
