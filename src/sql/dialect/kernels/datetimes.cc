#include "sql/dialect/kernels/datetimes.h"

#include <chrono>

#include "base/error.h"
#include "base/text.h"
#include "sql/dialect/kernels/numbers.h"

namespace lakelet::sql {
namespace {

bool Take(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

bool StartsWithDigit(std::string_view text) {
  return !text.empty() && text[0] >= '0' && text[0] <= '9';
}

/// Takes up to `most` digits. Negative if there are fewer than `least`.
int64_t TakeNumber(std::string_view& text, size_t least, size_t most) {
  int64_t number = 0;
  size_t digits = 0;
  for (; digits < most && StartsWithDigit(text); ++digits, text.remove_prefix(1)) {
    number = number * 10 + (text[0] - '0');
  }
  return digits < least ? -1 : number;
}

/// Leaves what follows the day and its separator.
std::optional<Date> TakeDate(std::string_view& text) {
  const bool negative = !Take(text, "+") && Take(text, "-");
  const int64_t year = TakeNumber(text, 4, 7);
  const bool has_month = Take(text, "-");
  const int64_t month = has_month ? TakeNumber(text, 1, 2) : 1;
  const bool has_day = has_month && Take(text, "-");
  const int64_t day = has_day ? TakeNumber(text, 1, 2) : 1;
  if (year < 0 || !(text.empty() || (has_day && (Take(text, " ") || Take(text, "T"))))) {
    return std::nullopt;
  }
  return MakeDate(negative ? -year : year, month, day);
}

/// Leaves the zone.
std::optional<int64_t> TakeTimeOfDay(std::string_view& text) {
  int64_t seconds = 0;
  size_t parts = 0;
  for (const int64_t limit : {24, 60, 60}) {
    const bool present = parts == 0 || Take(text, ":");
    const int64_t number = present ? TakeNumber(text, 1, 2) : 0;
    if (number < 0 || number >= limit) return std::nullopt;
    parts += present ? 1 : 0;
    seconds = seconds * 60 + number;
  }
  if (parts < 3 && !text.empty()) return std::nullopt;
  int64_t micros = 0;
  if (Take(text, ".")) {
    for (int64_t unit = kMicrosPerSecond / 10; StartsWithDigit(text); unit /= 10) {
      micros += unit * TakeNumber(text, 1, 1);
    }
  }
  text = TrimForCast(text);
  return seconds * kMicrosPerSecond + micros;
}

/// Named zones are checked when they are used.
bool LooksLikeZone(std::string_view text) {
  return ZoneOffset(text) || text.find('/') != std::string::npos ||
         (text.size() >= 3 && text[0] >= 'A' && text[0] <= 'Z');
}

std::optional<LocalTime> TakeLocalTime(std::string_view& text) {
  text = TrimForCast(text);
  if (text.starts_with('T') || text.substr(0, 3).find(':') != std::string::npos) {
    std::string_view time = text.substr(text.starts_with('T') ? 1 : 0);
    if (!TakeTimeOfDay(time)) return std::nullopt;
    Fail(ErrorKind::kUnsupported, "The timestamp '{}' needs a date", text);
  }
  const bool ends_with_separator = text.ends_with('T') && text.find(':') == std::string::npos;
  const auto date = TakeDate(text);
  const auto time = text.empty() ? 0 : TakeTimeOfDay(text);
  if (!date || !time || ends_with_separator || !(text.empty() || LooksLikeZone(text)))
    return std::nullopt;
  return LocalTime{date->days * kMicrosPerDay + *time};
}

}  // namespace

std::optional<Date> MakeDate(int64_t year, int64_t month, int64_t day) {
  if (std::abs(year) > INT16_MAX || month < 1 || month > 12 || day < 1 || day > 31)
    return std::nullopt;
  const std::chrono::year_month_day date =
      std::chrono::year(static_cast<int>(year)) / static_cast<int>(month) / static_cast<int>(day);
  if (!date.ok()) return std::nullopt;
  return Date{static_cast<int32_t>(std::chrono::sys_days(date).time_since_epoch().count())};
}

std::optional<Date> ParseDate(std::string_view text) {
  text = TrimForCast(text);
  return TakeDate(text);
}

std::optional<LocalTime> ParseLocalTime(std::string_view text) { return TakeLocalTime(text); }

std::optional<std::string_view> ZoneIn(std::string_view text) {
  return TakeLocalTime(text) && !text.empty() ? std::optional(text) : std::nullopt;
}

std::optional<int32_t> ZoneOffset(std::string_view zone) {
  if (zone == "Z" || zone == "Etc/UTC") return 0;
  if ((Take(zone, "UTC") || Take(zone, "GMT") || Take(zone, "UT")) && zone.empty()) return 0;
  const bool negative = Take(zone, "-");
  if (!negative && !Take(zone, "+")) return std::nullopt;
  int64_t seconds = TakeNumber(zone, 1, 2);
  for (int part = 0; part < 2 && seconds >= 0; ++part) {
    const int64_t number = zone.empty() ? 0 : TakeNumber(zone, Take(zone, ":") ? 1 : 2, 2);
    seconds = number < 0 || number >= 60 ? -1 : seconds * 60 + number;
  }
  if (seconds < 0 || seconds > int64_t{18} * 3600 || !zone.empty()) return std::nullopt;
  return static_cast<int32_t>(negative ? -seconds : seconds);
}

CivilTime ToCivil(LocalTime time) {
  constexpr int64_t kMaxDays = 11'000'000;
  const int64_t days = time.micros / kMicrosPerDay - (time.micros % kMicrosPerDay < 0 ? 1 : 0);
  if (std::abs(days) > kMaxDays) Fail(ErrorKind::kInvalid, "A timestamp is out of range");
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  return {days, static_cast<int>(date.year()),
          static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day())), time.micros - days * kMicrosPerDay};
}

int32_t WeekdayNamed(std::string_view name) {
  for (size_t day = 0; day < kWeekdays.size(); ++day) {
    const size_t length = name.size() == 2 || name.size() == 3 ? name.size() : std::string::npos;
    if (EqualsIgnoreCase(name, kWeekdays[day].substr(0, length))) return static_cast<int32_t>(day);
  }
  Fail(ErrorKind::kInvalid, "'{}' is no day of the week", name);
}

std::optional<std::string> TimeUnitNamed(std::string_view name) {
  const std::string unit = ToLower(name);
  if (unit == "yyyy" || unit == "yy") return "year";
  if (unit == "mon" || unit == "mm") return "month";
  if (unit == "dd") return "day";
  for (const char* known : {"year", "quarter", "month", "week", "day", "hour", "minute", "second",
                            "millisecond", "microsecond"}) {
    if (unit == known) return unit;
  }
  return std::nullopt;
}

double MonthsBetween(LocalTime end, LocalTime start) {
  const CivilTime to = ToCivil(end);
  const CivilTime from = ToCivil(start);
  const auto ends_month = [](const CivilTime& time) {
    return !MakeDate(time.year, time.month, time.day + 1);
  };
  const int months = (to.year - from.year) * 12 + to.month - from.month;
  if (to.day == from.day || (ends_month(to) && ends_month(from))) return months;
  const int64_t seconds = (to.day - from.day) * int64_t{86'400} +
                          to.micros_of_day / kMicrosPerSecond -
                          from.micros_of_day / kMicrosPerSecond;
  return months + static_cast<double>(seconds) / (31 * 86'400);
}

int64_t WholeMonths(LocalTime start, LocalTime end) {
  const CivilTime from = ToCivil(start);
  // The last day counts only once it has reached the first one's time of day.
  const int64_t lead = ToCivil(end).micros_of_day - from.micros_of_day;
  const int64_t days = ToCivil(end).days - from.days;
  const int adjustment = days > 0 && lead < 0 ? -1 : static_cast<int>(days < 0 && lead > 0);
  const CivilTime to = ToCivil({end.micros + adjustment * kMicrosPerDay});
  return (((to.year - from.year) * 12 + to.month - from.month) * 32 + to.day - from.day) / 32;
}

}  // namespace lakelet::sql
