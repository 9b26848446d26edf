#pragma once

// Dates, times and zones as Spark's casts read them.

#include <array>

#include "sql/dialect/kernels/values.h"

namespace lakelet::sql {

inline constexpr std::array<std::string_view, 7> kWeekdays = {
    "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};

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

struct CivilTime {
  int64_t days;
  int year;
  int month;
  int day;
  int64_t micros_of_day;
};

/// Throws Error (kInvalid) beyond the year 32767.
CivilTime ToCivil(LocalTime time);

/// Monday is 0. Takes two letters, three, or the whole English name.
int32_t WeekdayNamed(std::string_view name);

/// DuckDB's name for a unit of Spark's `trunc` and `date_trunc`.
std::optional<std::string> TimeUnitNamed(std::string_view name);

/// Whole if both are on the same day of their months, or both on the last; else months have 31
/// days.
double MonthsBetween(LocalTime end, LocalTime start);
int64_t WholeMonths(LocalTime start, LocalTime end);

}  // namespace lakelet::sql
