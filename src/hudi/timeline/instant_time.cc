#include "hudi/timeline/instant_time.h"

#include <algorithm>
#include <ctime>

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace lakelet::hudi {
namespace {

constexpr size_t kSecondsLength = 14;
constexpr size_t kMillisLength = 17;

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

/// The digits of a text that follows the start of `yyyy-MM-dd HH:mm:ss.SSS`; else nothing.
std::string DigitsOfDateTime(std::string_view text) {
  constexpr std::string_view kShape = "0000-00-00 00:00:00.000000000";
  if (text.size() > kShape.size()) return "";
  std::string digits;
  for (size_t i = 0; i < text.size(); ++i) {
    if (kShape[i] == '0' && IsDigit(text[i])) {
      digits += text[i];
    } else if (text[i] != kShape[i] && (kShape[i] != ' ' || text[i] != 'T')) {
      return "";
    }
  }
  const size_t size = digits.size();
  return size == 8 || size == 12 || size >= kSecondsLength ? digits : "";
}

}  // namespace

std::string FormatInstantTime(TimePoint time, TimelineZone zone) {
  const auto whole = std::chrono::floor<std::chrono::seconds>(time);
  const std::time_t seconds = whole.time_since_epoch().count();
  std::tm parts{};
  (zone == TimelineZone::kUtc ? gmtime_r : localtime_r)(&seconds, &parts);
  return fmt::format("{:04}{:02}{:02}{:02}{:02}{:02}{:03}", parts.tm_year + 1900, parts.tm_mon + 1,
                     parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec,
                     (time - whole).count());
}

std::optional<TimePoint> ParseInstantTime(std::string_view time, TimelineZone zone) {
  if (time.size() != kSecondsLength && time.size() < kMillisLength) return std::nullopt;
  if (!std::ranges::all_of(time, IsDigit)) return std::nullopt;
  const auto number = [&](size_t start, size_t size) {
    return ParseNumber<int>(time.substr(start, size)).value_or(0);
  };
  const auto date = std::chrono::year(number(0, 4)) / number(4, 2) / number(6, 2);
  std::tm parts{};
  parts.tm_year = number(0, 4) - 1900;
  parts.tm_mon = number(4, 2) - 1;
  parts.tm_mday = number(6, 2);
  parts.tm_hour = number(8, 2);
  parts.tm_min = number(10, 2);
  parts.tm_sec = number(12, 2);
  parts.tm_isdst = -1;
  if (!date.ok() || parts.tm_hour > 23 || parts.tm_min > 59 || parts.tm_sec > 59) {
    return std::nullopt;
  }
  const std::time_t seconds = zone == TimelineZone::kUtc ? timegm(&parts) : std::mktime(&parts);
  return TimePoint(std::chrono::seconds(seconds) +
                   std::chrono::milliseconds(number(kSecondsLength, 3)));
}

std::string ParsePointInTime(std::string_view text) {
  const std::string_view trimmed = Trim(text);
  const bool is_digits = !trimmed.empty() && std::ranges::all_of(trimmed, IsDigit);
  // Zeros stand for the beginning of time, and a bootstrap's instant starts with them.
  if (is_digits && trimmed.starts_with('0')) return std::string(trimmed);
  std::string time = is_digits ? std::string(trimmed) : DigitsOfDateTime(trimmed);
  if (!time.empty() && (!is_digits || time.size() == 8)) time.resize(kMillisLength, '0');
  if (!ParseInstantTime(time, TimelineZone::kUtc)) {
    Fail(ErrorKind::kInvalid,
         "'{}' is no point in a Hudi table's history: give an instant (yyyyMMddHHmmssSSS), a date "
         "(yyyy-MM-dd) or a date and time (yyyy-MM-dd HH:mm:ss.SSS)",
         text);
  }
  return time;
}

}  // namespace lakelet::hudi
