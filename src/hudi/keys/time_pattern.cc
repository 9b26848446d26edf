#include "hudi/keys/time_pattern.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <chrono>

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "table/java_text.h"
#include "table/time_zone.h"

namespace lakelet::hudi {
namespace {

namespace chrono = std::chrono;

constexpr int64_t kHourMs = 3'600'000;
constexpr std::array<std::string_view, 12> kMonths = {
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};

struct Fields {
  int year = 1970;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  int milli = 0;

  int& operator[](char letter) {
    const std::array members = {&year, &month, &day, &hour, &hour, &minute, &second, &milli};
    return *members.at(std::string_view("yMdHhmsS").find(letter));
  }
};

Fields ToFields(int64_t local_ms) {
  const int64_t days = FloorDivide(local_ms, kDayMs);
  const chrono::year_month_day date{chrono::sys_days(chrono::days(days))};
  const auto ms = static_cast<int>(local_ms - (days * kDayMs));
  return {static_cast<int>(date.year()),
          static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day())),
          ms / 3'600'000,
          ms / 60'000 % 60,
          ms / 1000 % 60,
          ms % 1000};
}

std::optional<int64_t> FromFields(const Fields& f) {
  const auto date = chrono::year(f.year) / f.month / f.day;
  if (f.year > 9999 || !date.ok() || f.hour > 23 || f.minute > 59 || f.second > 59) {
    return std::nullopt;
  }
  return (chrono::sys_days(date).time_since_epoch().count() * kDayMs) +
         (((((f.hour * 60) + f.minute) * 60) + f.second) * int64_t{1000}) + f.milli;
}

std::string_view MonthName(int month, size_t letters) {
  return kMonths.at(month - 1).substr(0, letters == 3 ? 3 : std::string_view::npos);
}

bool TakeWord(std::string_view& text, std::string_view word) {
  if (!EqualsIgnoreCase(text.substr(0, word.size()), word)) return false;
  text.remove_prefix(word.size());
  return true;
}

/// Removes and returns the longest start, up to `limit`, that is made of `alphabet`.
std::string_view TakeRun(std::string_view& text, std::string_view alphabet, size_t limit) {
  const std::string_view run = text.substr(0, std::min(text.find_first_not_of(alphabet), limit));
  text.remove_prefix(run.size());
  return run;
}

bool TakeMonthName(std::string_view& text, Fields& fields) {
  for (fields.month = 1; fields.month <= 12; ++fields.month) {
    if (TakeWord(text, MonthName(fields.month, 4)) || TakeWord(text, MonthName(fields.month, 3))) {
      return true;
    }
  }
  return false;
}

bool TakeNumber(std::string_view& text, char letter, size_t limit, Fields& fields) {
  std::string digits(TakeRun(text, "0123456789", limit));
  if (digits.empty()) return false;
  if (letter == 'S') digits.resize(3, '0');
  fields[letter] = ParseNumber<int>(digits).value_or(0);
  if (letter == 'h') fields.hour %= 12;
  return true;
}

}  // namespace

TimePattern::TimePattern(std::string_view pattern) {
  bool quoted = false;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    if (c == '\'' && pattern.substr(i + 1).starts_with('\'')) {
      tokens_.push_back({.literal = {pattern[++i]}});
    } else if (c == '\'') {
      quoted = !quoted;
    } else if (quoted || std::isalpha(static_cast<unsigned char>(c)) == 0) {
      tokens_.push_back({.literal = {c}});
    } else if (std::string_view("yYMdHhmsSaZ").find(c) == std::string_view::npos ||
               pattern.substr(i).starts_with("ZZZ")) {
      Fail(ErrorKind::kUnsupported, "the letter '{}' of the date format '{}' is not supported", c,
           pattern);
    } else {
      const size_t count = std::min(pattern.find_first_not_of(c, i), pattern.size()) - i;
      tokens_.push_back({.letter = c == 'Y' ? 'y' : c, .count = count});
      i += count - 1;
    }
  }
}

std::string TimePattern::Format(const ClockTime& time) const {
  Fields fields = ToFields(time.local_ms);
  std::string text;
  for (const auto& [letter, count, literal] : tokens_) {
    if (letter == 0) {
      text += literal;
    } else if (letter == 'a') {
      text += fields.hour < 12 ? "AM" : "PM";
    } else if (letter == 'Z') {
      const int64_t minutes = time.offset_ms.value_or(0) / 60'000;
      text += fmt::format("{}{:02}{}{:02}", minutes < 0 ? '-' : '+', std::abs(minutes) / 60,
                          count == 2 ? ":" : "", std::abs(minutes) % 60);
    } else if (letter == 'S') {
      text += fmt::format("{:0<{}.{}}", fmt::format("{:03}", fields.milli), count, count);
    } else if (letter == 'M' && count > 2) {
      text += MonthName(fields.month, count);
    } else {
      int number = letter == 'h' ? ((fields.hour + 11) % 12) + 1 : fields[letter];
      if (letter == 'y' && count == 2) number %= 100;
      text += fmt::format("{:0{}}", number, count);
    }
  }
  return text;
}

std::optional<ClockTime> TimePattern::Parse(std::string_view text) const {
  Fields fields;
  ClockTime time;
  bool afternoon = false;
  for (const auto& [letter, count, literal] : tokens_) {
    bool taken = false;
    if (letter == 0) {
      taken = TakeWord(text, literal);
    } else if (letter == 'a') {
      afternoon = TakeWord(text, "PM");
      taken = afternoon || TakeWord(text, "AM");
    } else if (letter == 'Z') {
      const auto zone =
          TimeZone::Named(TakeWord(text, "Z") ? "Z" : TakeRun(text, "+-:0123456789", 6));
      taken = zone.has_value();
      if (zone) time.offset_ms = zone->OffsetAt(0);
    } else if (letter == 'M' && count > 2) {
      taken = TakeMonthName(text, fields);
    } else if (letter != 'y' || count != 2) {  // A two-digit year depends on when it is parsed.
      const size_t width = letter == 'y' ? 4 : 2;
      taken = TakeNumber(text, letter, letter == 'S' ? count : width, fields);
    }
    if (!taken) return std::nullopt;
  }
  if (afternoon && fields.hour < 12) fields.hour += 12;
  const auto local_ms = FromFields(fields);
  if (!local_ms || !text.empty()) return std::nullopt;
  time.local_ms = *local_ms;
  return time;
}

std::optional<std::pair<int64_t, int64_t>> TimePattern::Period(std::string_view text) const {
  // Unpadded numbers side by side can be read in more than one way.
  const auto runs_together = [](const Token& a, const Token& b) {
    return a.letter != 0 && b.letter != 0 && (a.count == 1 || b.count == 1);
  };
  const auto has = [&](char c) { return std::ranges::count(tokens_, c, &Token::letter) > 0; };
  const auto time = Parse(text);
  if (!time || !has('y') || std::ranges::adjacent_find(tokens_, runs_together) != tokens_.end()) {
    return std::nullopt;
  }
  const Fields fields = ToFields(time->local_ms);
  Fields first{.year = fields.year};
  int64_t length = 366 * kDayMs;
  if (has('M')) {
    first.month = fields.month;
    length = 31 * kDayMs;
  }
  if (has('M') && has('d')) {
    first.day = fields.day;
    first.hour = has('H') ? fields.hour : 0;
    length = has('H') ? kHourMs : kDayMs;
  }
  const int64_t start = FromFields(first).value_or(0);
  return std::pair(start, start + length - 1);
}

}  // namespace lakelet::hudi
