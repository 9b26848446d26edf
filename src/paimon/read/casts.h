#pragma once

#include <optional>
#include <string_view>

#include "base/value.h"

namespace lakelet::paimon {

/// A Conversion for a column whose type has been changed, with the results of Java's casts:
/// numbers wrap or saturate, decimals that do not fit are null, and text is cut to length.
/// Timestamps with and without a zone are related as in UTC.
ArrayPtr CastEvolved(const ArrayPtr& values, const arrow::Field& from, const arrow::Field& to);

struct ParsedTime {
  Int128 nanos = 0;
  /// The text had an offset, which has been applied.
  bool is_utc = false;
};

/// Reads an ISO date, with or without a time of day.
std::optional<ParsedTime> ParseTime(std::string_view text);

}  // namespace lakelet::paimon
