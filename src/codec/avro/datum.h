#pragma once

// Single Avro values, for metadata. Rows of a table take the columnar path instead.
//
// A value is JSON: records and maps are objects, an enum is its symbol, bytes and fixed are JSON
// binaries. A union of null and one type is null or the plain value. Any other union is null or
// {"BranchName": value}, where a named type goes by its full name. Logical types are not applied.

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "codec/avro/schema.h"

namespace lakelet::avro {

class Decoder;

/// Reads one value. Bytes after it are left alone. Damage throws Error (kCorrupt).
nlohmann::json DecodeDatum(const Schema& schema, std::string_view bytes);
nlohmann::json DecodeDatum(const Schema& schema, Decoder& in);

/// Fields that a record lacks take their defaults, or else null if they may be null; members that
/// the schema lacks are ignored. Bytes may also be given as a string, and a union's branch by its
/// name without the namespace. A value that does not fit throws Error (kInvalid), naming its field.
std::string EncodeDatum(const Schema& schema, const nlohmann::json& value);

/// Converts between bytes and the JSON binary that stands for them.
nlohmann::json BinaryDatum(std::string_view bytes);
/// Borrows from `value`, which may also be a string.
std::string_view DatumBytes(const nlohmann::json& value);

}  // namespace lakelet::avro
