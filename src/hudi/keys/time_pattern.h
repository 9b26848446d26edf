#pragma once

// Joda-Time's patterns, such as `yyyy-MM-dd'T'HH:mm:ss.SSSZ`, in which the timestamp key generator
// is configured.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lakelet::hudi {

/// What a clock showed, in milliseconds since it showed 1970.
struct ClockTime {
  int64_t local_ms = 0;
  /// From UTC, if known.
  std::optional<int64_t> offset_ms;
};

class TimePattern {
 public:
  /// Knows the letters `yYMdHhmsSaZ`, with months as numbers or in English. Throws Error
  /// (kUnsupported) for others.
  explicit TimePattern(std::string_view pattern);

  [[nodiscard]] std::string Format(const ClockTime& time) const;

  /// Fields that the pattern lacks are at their lowest.
  [[nodiscard]] std::optional<ClockTime> Parse(std::string_view text) const;

  /// The first and last clock time of a period that holds every time which is formatted as `text`.
  /// Empty unless the pattern has the whole year.
  [[nodiscard]] std::optional<std::pair<int64_t, int64_t>> Period(std::string_view text) const;

 private:
  /// A run of one letter, or literal text when `letter` is 0.
  struct Token {
    char letter = 0;
    size_t count = 0;
    std::string literal;
  };

  std::vector<Token> tokens_;
};

}  // namespace lakelet::hudi
