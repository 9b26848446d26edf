#pragma once

// Hive's escaping of partition values, which Hudi calls URL encoding.

#include <string>
#include <string_view>

namespace lakelet::hudi {

std::string EscapePathPart(std::string_view text);

/// Turns every `%XX` into its byte, and leaves any other `%` as it is.
std::string UnescapePathPart(std::string_view text);

}  // namespace lakelet::hudi
