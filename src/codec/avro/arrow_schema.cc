#include "codec/avro/arrow_schema.h"

#include <algorithm>

#include <arrow/type.h>

#include "base/error.h"
#include "base/text.h"

namespace lakelet::avro {
namespace {

FieldPtr WithDeclaredType(const FieldPtr& field, const Properties& properties) {
  const std::string_view declared = Property(properties, kDeclaredTypeKey);
  if (declared.empty()) return field;
  return WithFieldProperty(field, kDeclaredTypeKey, std::string(declared));
}

arrow::FieldVector RecordFields(const Schema& record) {
  arrow::FieldVector fields;
  for (const Field& stored : record.fields) {
    FieldPtr field = WithDeclaredType(ToArrowField(stored.name, *stored.type), stored.properties);
    if (!stored.doc.empty()) field = WithFieldProperty(field, kCommentKey, stored.doc);
    fields.push_back(std::move(field));
  }
  return fields;
}

TypePtr LongType(std::string_view logical_type) {
  constexpr std::string_view kLocal = "local-";
  const bool is_local = logical_type.starts_with(kLocal);
  if (is_local) logical_type.remove_prefix(kLocal.size());
  const std::string zone = is_local ? "" : "UTC";
  if (logical_type == "timestamp-millis") return arrow::timestamp(arrow::TimeUnit::MILLI, zone);
  if (logical_type == "timestamp-micros") return arrow::timestamp(arrow::TimeUnit::MICRO, zone);
  if (logical_type == "timestamp-nanos") return arrow::timestamp(arrow::TimeUnit::NANO, zone);
  return arrow::int64();
}

TypePtr VectorType(const Schema& schema) {
  const std::string name = ToUpper(Property(schema.properties, "elementType"));
  TypePtr element;
  if (name.empty() || name == "FLOAT") element = arrow::float32();
  if (name == "DOUBLE") element = arrow::float64();
  if (name == "INT8") element = arrow::int8();
  if (!element || schema.size_bytes % element->byte_width() != 0) {
    Fail(ErrorKind::kUnsupported, "Vector '{}' of {} bytes has element type '{}'", schema.name,
         schema.size_bytes, name);
  }
  return arrow::list(arrow::field("element", element, /*nullable=*/false));
}

TypePtr BytesType(const Schema& schema) {
  if (schema.logical_type == "decimal") {
    const int precision = ParseNumber<int>(Property(schema.properties, "precision")).value_or(0);
    const int scale = ParseNumber<int>(Property(schema.properties, "scale")).value_or(0);
    if (precision > arrow::Decimal128Type::kMaxPrecision) {
      Fail(ErrorKind::kUnsupported, "DECIMAL({},{}) has more than 38 digits", precision, scale);
    }
    if (precision > 0 && scale >= 0 && scale <= precision) {
      return arrow::decimal128(precision, scale);
    }
  }
  if (schema.kind == Kind::kBytes) return arrow::binary();
  if (schema.logical_type == "vector") return VectorType(schema);
  return arrow::fixed_size_binary(static_cast<int32_t>(schema.size_bytes));
}

FieldPtr UnionField(const std::string& name, const Schema& schema) {
  arrow::FieldVector members;
  for (const SchemaRef& branch : schema.branches) {
    if (branch->kind == Kind::kNull) continue;
    members.push_back(
        ToArrowField("member" + std::to_string(members.size()), *branch)->WithNullable(true));
  }
  const bool nullable = NullBranch(schema).has_value();
  if (members.empty()) return arrow::field(name, arrow::null());
  if (members.size() == 1) return members[0]->WithName(name)->WithNullable(nullable);
  const auto is_pair = [&](arrow::Type::type a, arrow::Type::type b) {
    return members.size() == 2 &&
           std::minmax({members[0]->type()->id(), members[1]->type()->id()}) == std::minmax({a, b});
  };
  TypePtr type = arrow::struct_(members);
  if (is_pair(arrow::Type::INT32, arrow::Type::INT64)) type = arrow::int64();
  if (is_pair(arrow::Type::FLOAT, arrow::Type::DOUBLE)) type = arrow::float64();
  return arrow::field(name, type, nullable);
}

TypePtr ArrowType(const Schema& schema) {
  switch (schema.kind) {
    case Kind::kBoolean:
      return arrow::boolean();
    case Kind::kInt:
      return schema.logical_type == "date" ? arrow::date32() : arrow::int32();
    case Kind::kLong:
      return LongType(schema.logical_type);
    case Kind::kFloat:
      return arrow::float32();
    case Kind::kDouble:
      return arrow::float64();
    case Kind::kBytes:
    case Kind::kFixed:
      return BytesType(schema);
    case Kind::kString:
    case Kind::kEnum:
      return arrow::utf8();
    case Kind::kRecord:
      return arrow::struct_(RecordFields(schema));
    case Kind::kArray:
      return arrow::list(ToArrowField("element", *schema.element));
    case Kind::kMap:
      return arrow::map(arrow::utf8(), ToArrowField("value", *schema.element));
    default:
      return arrow::null();
  }
}

}  // namespace

FieldPtr ToArrowField(const std::string& name, const Schema& schema) {
  if (schema.kind == Kind::kUnion) return UnionField(name, schema);
  const FieldPtr field = arrow::field(name, ArrowType(schema), schema.kind == Kind::kNull);
  if (schema.kind == Kind::kRecord && schema.logical_type == "variant") {
    return WithFieldProperty(field, kDeclaredTypeKey, "VARIANT");
  }
  return WithDeclaredType(field, schema.properties);
}

SchemaPtr ToArrowSchema(const Schema& record) {
  const Schema& plain = WithoutNull(record);
  if (plain.kind != Kind::kRecord) {
    Fail(ErrorKind::kUnsupported, "Rows must be Avro records, not of type {}", plain.name);
  }
  return arrow::schema(RecordFields(plain));
}

}  // namespace lakelet::avro
