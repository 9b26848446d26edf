#pragma once

// Paimon's types as those of base/schema.h. Beyond the obvious ones:
//
//   TIMESTAMP(p)   milliseconds up to p = 3, microseconds up to 6, else nanoseconds
//   TIME(p)        int32, the milliseconds of the day, as Spark shows it
//   BLOB           binary
//   VECTOR         a list
//   MULTISET       a map from element to count
//
// Columns and struct members carry kFieldIdKey.

#include <nlohmann/json_fwd.hpp>

#include "base/schema.h"

namespace lakelet::paimon {

/// Paimon's spelling of a type, without NOT NULL, where it is not the one that the Arrow type and
/// kDeclaredTypeKey imply: `TIMESTAMP(0)`, `BINARY(4)`, `BLOB`, `MULTISET`, `VECTOR(3)`.
/// Whoever changes a field's type must drop it.
inline constexpr std::string_view kPaimonTypeKey = "lakelet.paimon.type";
/// A column's default value, as the text that the schema file holds.
inline constexpr std::string_view kDefaultValueKey = "lakelet.paimon.default";

/// One entry of a schema file's `fields`. Throws Error (kUnsupported) for an unknown type.
FieldPtr ParseField(const nlohmann::ordered_json& field);

/// The field and the struct members inside it must have ids.
nlohmann::ordered_json FieldJson(const arrow::Field& field);

/// Throws Error (kInvalid) if it has none.
int FieldId(const arrow::Field& field);

/// Gives new ids, in Java's order, to the field and every struct member inside it.
FieldPtr AssignIds(const FieldPtr& field, int& highest_id);

bool IsBlob(const arrow::Field& field);
bool IsVariant(const arrow::Field& field);

/// The name of the field's type without its parameters, such as `VARCHAR`, `TIME` or `ROW`.
std::string TypeRoot(const arrow::Field& field);

/// The first parameter of the field's type: a length or a precision.
std::optional<int> TypeLength(const arrow::Field& field);

}  // namespace lakelet::paimon
