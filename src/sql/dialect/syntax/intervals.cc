// INTERVAL 1 DAY 2 HOURS, INTERVAL '1 day 2 hours' and INTERVAL '1 02:00' DAY TO MINUTE.

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include <fmt/format.h>

#include "base/text.h"
#include "sql/dialect/syntax/syntax.h"

namespace lakelet::sql {
namespace {

using Kind = Token::Kind;

enum Part : uint8_t { kMonths, kDays, kMicros };
using Interval = std::array<int64_t, 3>;

struct Unit {
  std::string_view name;
  Part part;
  int64_t size;
  /// What precedes this unit in text such as '1 02:03:04', and the amount that it stays below.
  char separator = 0;
  int64_t limit = 0;
};

constexpr int64_t kSecond = 1'000'000;
constexpr std::array<Unit, 9> kUnits = {{{"year", kMonths, 12},
                                         {"month", kMonths, 1, '-', 12},
                                         {"week", kDays, 7},
                                         {"day", kDays, 1},
                                         {"hour", kMicros, 3600 * kSecond, ' ', 24},
                                         {"minute", kMicros, 60 * kSecond, ':', 60},
                                         {"second", kMicros, kSecond, ':', 60},
                                         {"millisecond", kMicros, 1000},
                                         {"microsecond", kMicros, 1}}};

const Unit* FindUnit(const Token& token) {
  if (token.kind != Kind::kWord) return nullptr;
  std::string name = ToLower(token.text);
  if (name.ends_with('s')) name.pop_back();
  const auto* unit = std::ranges::find(kUnits, name, &Unit::name);
  return unit == kUnits.end() ? nullptr : unit;
}

bool TakeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

/// Only seconds may have a fraction.
bool Add(Interval& interval, std::string_view amount, const Unit& unit, bool negative) {
  negative = TakeSign(amount) != negative;
  const size_t point = amount.find('.');
  const auto whole = point == 0 ? 0 : ParseNumber<uint64_t>(amount.substr(0, point));
  int64_t value = 0;
  if (!whole || __builtin_mul_overflow(*whole, unit.size, &value)) return false;
  if (point != std::string::npos) {
    const auto micros = ParseNumber<uint32_t>(fmt::format("{:0<6.6}", amount.substr(point + 1)));
    if (unit.size != kSecond || !micros || __builtin_add_overflow(value, *micros, &value)) {
      return false;
    }
  }
  int64_t& total = interval[unit.part];
  return !__builtin_add_overflow(total, negative ? -value : value, &total);
}

bool AddRange(Interval& interval, std::string_view text, const Unit* unit, const Unit* last,
              bool negative) {
  negative = TakeSign(text) != negative;
  if (last <= unit) return false;
  for (const Unit* first = unit; unit <= last; ++unit) {
    const size_t end = unit == last ? text.size() : text.find(unit[1].separator);
    if (end == std::string::npos) return false;
    const std::string_view amount = text.substr(0, end);
    const auto whole = ParseNumber<uint32_t>(amount.substr(0, amount.find('.')));
    if (!whole || (unit != first && *whole >= unit->limit)) return false;
    if (!Add(interval, amount, *unit, negative)) return false;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return true;
}

/// The end of `[sign] amount unit [TO unit]`, or `at`.
size_t TermEnd(const EditedQuery& query, size_t at) {
  const size_t amount = at + (query.IsAny(at, {"-", "+"}) ? 1 : 0);
  const Kind kind = query[amount].kind;
  if ((kind != Kind::kString && kind != Kind::kNumber) || FindUnit(query[amount + 1]) == nullptr) {
    return at;
  }
  return amount + (query[amount + 2].Is("to") && FindUnit(query[amount + 3]) != nullptr ? 4 : 2);
}

std::optional<Interval> ReadTerms(const EditedQuery& query, size_t at, size_t end) {
  Interval interval{};
  if (at == end) return std::nullopt;
  while (at < end) {
    const size_t term_end = TermEnd(query, at);
    if (term_end == at) return std::nullopt;
    const bool negative = query[at].Is("-");
    if (query[at].kind == Kind::kSymbol) ++at;
    const std::string_view amount = Trim(query[at].value);
    const Unit* unit = FindUnit(query[at + 1]);
    const bool valid = term_end == at + 2
                           ? Add(interval, amount, *unit, negative)
                           : AddRange(interval, amount, unit, FindUnit(query[at + 3]), negative);
    if (!valid) return std::nullopt;
    at = term_end;
  }
  return interval;
}

}  // namespace

size_t IntervalEnd(const EditedQuery& query, size_t at) {
  if (!query[at].Is("interval")) return at;
  size_t end = at + 1;
  while (TermEnd(query, end) != end) end = TermEnd(query, end);
  if (end > at + 1) return end;
  return query[at + 1].kind == Kind::kString ? at + 2 : at;
}

void EditInterval(EditedQuery& query, size_t at) {
  if (query.Sees(at, {"interval", "("})) {
    // DuckDB's INTERVAL (n) DAY: keeps the unit from being taken for an alias.
    const size_t unit = query.Skip(at + 1);
    if (query[unit].kind == Kind::kWord) query.Replace(unit, std::string(query[unit].text));
  }
  const size_t end = IntervalEnd(query, at);
  if (end == at) return;
  std::optional<Interval> interval;
  if (end == at + 2) {
    const EditedQuery inner(query[at + 1].value);
    interval = ReadTerms(inner, inner[0].Is("interval") ? 1 : 0, inner.size());
    // DuckDB reads more spellings, such as '1 quarter'.
    if (!interval) return;
  } else {
    interval = ReadTerms(query, at + 1, end);
    if (!interval) query.FailAt(at, "Malformed interval");
  }
  const auto [months, days, micros] = *interval;
  std::string name(query.Source(at, end));
  if (end == at + 3) {
    name = fmt::format("INTERVAL '{}' {}", query[at + 1].value,
                       ToUpper(FindUnit(query[at + 2])->name));
  }
  ReplaceWithLiteral(query, at, end, "INTERVAL",
                     fmt::format("{} months {} days {} microseconds", months, days, micros), name);
}

}  // namespace lakelet::sql
