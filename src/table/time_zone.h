#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace arrow_vendored::date {
class time_zone;  // NOLINT(readability-identifier-naming)
}  // namespace arrow_vendored::date

namespace lakelet {

inline constexpr int64_t kDayMs = 86'400'000;

/// Times here are milliseconds since 1970: in UTC, or as the zone's clocks show them.
class TimeZone {
 public:
  /// This machine's, which a JVM on it would use as well.
  static TimeZone System();
  static TimeZone Fixed(int64_t offset_ms);

  /// `Asia/Tokyo`, `UTC`, `GMT+8:00` or `+08:00`.
  static std::optional<TimeZone> Named(std::string_view name);

  [[nodiscard]] bool is_fixed() const { return offset_ms_.has_value(); }
  [[nodiscard]] int64_t OffsetAt(int64_t utc_ms) const;

  /// A time that the clocks show twice is the earlier one.
  [[nodiscard]] int64_t ToUtc(int64_t local_ms) const;

 private:
  std::optional<int64_t> offset_ms_;
  const arrow_vendored::date::time_zone* rules_ = nullptr;
};

}  // namespace lakelet
