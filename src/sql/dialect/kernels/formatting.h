#pragma once

#include "sql/dialect/kernels/values.h"

namespace lakelet::sql {

/// Java's String.format, for `%s`, `%d`, `%f`, `%n` and `%%` with the flags `-+0,`. The arguments
/// come as Spark casts them to strings. Throws Error (kUnsupported) for other conversions.
std::string FormatString(std::string_view format, const TextList& arguments);

/// `1,234.50`, rounding half to even. Nothing for a negative number of digits.
std::optional<std::string> FormatNumber(std::string_view number, int32_t digits);

}  // namespace lakelet::sql
