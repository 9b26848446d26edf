#include "table/time_zone.h"

#include <chrono>
#include <ctime>
#include <stdexcept>

#include <arrow/vendored/datetime/tz.h>

#include "base/text.h"
#include "table/java_text.h"

namespace lakelet {
namespace {

constexpr int64_t kMinuteMs = 60'000;

/// `+8`, `+08`, `+0800` or `-8:30`.
std::optional<int64_t> ParseOffset(std::string_view text) {
  if (!text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
  std::string_view hours = text.substr(1);
  std::string_view minutes = "0";
  if (hours.size() > 2) {
    minutes = hours.substr(hours.size() - 2);
    hours.remove_suffix(hours[hours.size() - 3] == ':' ? 3 : 2);
  }
  const auto h = ParseNumber<uint8_t>(hours);
  const auto m = ParseNumber<uint8_t>(minutes);
  if (!h || !m || *h > 23 || *m > 59) return std::nullopt;
  return (text[0] == '-' ? -kMinuteMs : kMinuteMs) * ((*h * 60) + *m);
}

}  // namespace

TimeZone TimeZone::System() { return {}; }

TimeZone TimeZone::Fixed(int64_t offset_ms) {
  TimeZone zone;
  zone.offset_ms_ = offset_ms;
  return zone;
}

std::optional<TimeZone> TimeZone::Named(std::string_view name) {
  if (name == "UTC" || name == "GMT" || name == "Z") return Fixed(0);
  if (const auto offset = ParseOffset(name.substr(name.starts_with("GMT") ? 3 : 0))) {
    return Fixed(*offset);
  }
  try {
    TimeZone zone;
    zone.rules_ = arrow_vendored::date::locate_zone(name);
    return zone;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

int64_t TimeZone::OffsetAt(int64_t utc_ms) const {
  if (offset_ms_) return *offset_ms_;
  const std::time_t seconds = FloorDivide(utc_ms, 1000);
  if (rules_ != nullptr) {
    return rules_->get_info(std::chrono::sys_seconds(std::chrono::seconds(seconds)))
               .offset.count() *
           1000;
  }
  std::tm local{};
  localtime_r(&seconds, &local);
  return int64_t{local.tm_gmtoff} * 1000;
}

int64_t TimeZone::ToUtc(int64_t local_ms) const {
  const int64_t before = OffsetAt(local_ms - kDayMs);
  return local_ms - (OffsetAt(local_ms - before) == before ? before : OffsetAt(local_ms + kDayMs));
}

}  // namespace lakelet
