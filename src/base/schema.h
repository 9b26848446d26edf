#pragma once

// Schemas are Arrow's, in these types:
//
//   BOOLEAN bool        TINYINT .. BIGINT int8 .. int64     FLOAT, DOUBLE float32, float64
//   STRING utf8         BINARY binary, fixed_size_binary    DECIMAL decimal128
//   DATE date32         TIMESTAMP timestamp(unit, "UTC")    TIMESTAMP_NTZ timestamp(unit)
//   ARRAY list<element> MAP map<key, value>                 STRUCT struct
//
// The unit is microseconds unless the table stores another. What Arrow has no place for travels
// in field metadata, at any depth, under the keys below.

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <arrow/type_fwd.h>

namespace lakelet {

using TypePtr = std::shared_ptr<arrow::DataType>;
using FieldPtr = std::shared_ptr<arrow::Field>;
using SchemaPtr = std::shared_ptr<arrow::Schema>;
using ArrayPtr = std::shared_ptr<arrow::Array>;
using BatchPtr = std::shared_ptr<arrow::RecordBatch>;

/// The id that follows a field through renames.
inline constexpr std::string_view kFieldIdKey = "lakelet.id";
inline constexpr std::string_view kCommentKey = "lakelet.comment";
/// The SQL type as declared, where the stored type says less: `TINYINT`, `SMALLINT`, `CHAR(3)`,
/// `VARCHAR(9)`, or `VARIANT` on a struct of `metadata` and `value`.
inline constexpr std::string_view kDeclaredTypeKey = "lakelet.type";
/// Present on columns that `SELECT *` leaves out.
inline constexpr std::string_view kHiddenKey = "lakelet.hidden";

std::optional<std::string> FieldProperty(const arrow::Field& field, std::string_view key);
FieldPtr WithFieldProperty(const FieldPtr& field, std::string_view key, std::string value);

/// The position of the field with this name: the exact spelling, or else any letter case.
std::optional<int> FindField(const arrow::FieldVector& fields, std::string_view name);

/// The field's type as Spark SQL spells it, such as `MAP<STRING, DECIMAL(9,2)>`.
std::string SqlTypeName(const arrow::Field& field);

/// A name as Spark SQL reads it back: in backticks unless it is a plain word.
std::string QuoteName(std::string_view name);

}  // namespace lakelet
