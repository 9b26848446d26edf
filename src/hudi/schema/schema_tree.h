#pragma once

// A schema in a form that can be edited. Avro schemas, Hudi's schemas with field ids and Arrow's
// are all made from it.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema.h"
#include "codec/avro/schema.h"

namespace lakelet::hudi {

/// The whole row, a field, an array's element, or a map's key or value.
struct SchemaNode {
  std::string name;
  std::optional<int> id;
  bool nullable = true;
  std::string comment;
  std::optional<std::string> default_json;
  /// Those of the Avro field, the declared type among them.
  avro::Properties properties;
  /// Without its null branch, fields or element. A named type may be nameless here.
  avro::Schema type;
  /// A record's fields, an array's `element`, or a map's `key` and `value`.
  std::vector<SchemaNode> children;

  /// Whether its children are users' fields, and not the parts of a VARIANT or BLOB.
  [[nodiscard]] bool IsOpen() const { return !children.empty() && type.logical_type.empty(); }
  [[nodiscard]] bool IsStruct() const { return IsOpen() && type.kind == avro::Kind::kRecord; }
};

SchemaNode TreeFromAvro(const avro::Schema& schema);

/// As Spark's Hudi stores the field's type. Throws Error (kInvalid), naming the column, for a name
/// or a type that Avro has no place for.
SchemaNode TreeFromArrow(const arrow::Field& field);

/// The same for whole rows, in the record `hoodie.t.t_record` of table `t`.
SchemaNode TreeFromArrow(const arrow::FieldVector& columns, std::string_view table_name);

/// Throws Error (kInvalid) unless Java's Avro takes this as a field's name.
void CheckFieldName(std::string_view name);

/// A decimal in the smallest `fixed` that holds it.
avro::Schema DecimalType(int precision, int scale);

std::string TreeToAvro(const SchemaNode& row);

/// The fields carry the ids that the tree has.
SchemaPtr TreeToArrow(const SchemaNode& row);

}  // namespace lakelet::hudi
