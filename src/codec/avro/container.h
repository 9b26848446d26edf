#pragma once

// Avro's object container files. Values are those of codec/avro/datum.h.

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "codec/column_file.h"

namespace lakelet::avro {

/// Whether the bytes start as a container file does.
bool IsContainer(std::string_view bytes);

/// Every value of a file, in the schema that it was written with: fields that its writer did not
/// know are absent. Reads the codecs null, deflate, snappy and zstandard; others throw Error
/// (kUnsupported). Damage throws kCorrupt. Messages name `path`.
std::vector<nlohmann::json> ReadContainer(std::string_view bytes, std::string_view path);

/// A file of records as columns, as in codec/avro/record_file.h. Holds all of it, decompressed.
std::shared_ptr<ColumnFile> OpenContainer(std::string_view bytes);

/// An uncompressed file that holds `values`.
std::string WriteContainer(std::string_view schema_json, std::span<const nlohmann::json> values);

/// The same, for `count` values that are already encoded.
std::string WrapContainer(std::string_view schema_json, int64_t count, std::string_view encoded);

}  // namespace lakelet::avro
