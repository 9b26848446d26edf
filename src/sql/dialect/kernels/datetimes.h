#pragma once

// Dates, times and zones as Spark's casts read them.

#include "sql/dialect/kernels/values.h"

namespace lakelet::sql {

inline constexpr int64_t kMicrosPerSecond = 1'000'000;
inline constexpr int64_t kMicrosPerDay = 86'400 * kMicrosPerSecond;

/// Nothing for a day that the calendar does not have.
std::optional<Date> MakeDate(int64_t year, int64_t month, int64_t day);

/// `yyyy[-m[-d]]`, ignoring whatever follows a space or a T after the day.
std::optional<Date> ParseDate(std::string_view text);

/// A date, then optionally `h[:m[:s[.fraction][zone]]]`. Ignores the zone.
std::optional<LocalTime> ParseLocalTime(std::string_view text);

/// The zone that ends such a text.
std::optional<std::string_view> ZoneIn(std::string_view text);

/// Seconds east of Greenwich for a zone that never changes: `Z`, `UTC`, `+08:00`, `GMT-3`.
std::optional<int32_t> ZoneOffset(std::string_view zone);

}  // namespace lakelet::sql
