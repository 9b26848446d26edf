#pragma once

// Hive's escaping of partition values, which Hudi calls URL encoding.

#include <string>
#include <string_view>

namespace lakelet {

/// `also` holds characters to escape beyond Hive's.
std::string EscapePathPart(std::string_view text, std::string_view also = "");

/// Turns every `%XX` into its byte, and leaves any other `%` as it is.
std::string UnescapePathPart(std::string_view text);

}  // namespace lakelet
