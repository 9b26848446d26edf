#include "paimon/meta/value_text.h"

#include <arrow/type.h>
#include <fmt/format.h>

#include "paimon/meta/types.h"
#include "table/java_text.h"

namespace lakelet::paimon {
namespace {

constexpr int64_t kSecondsPerDay = 86'400;

struct TimeParts {
  int64_t days = 0;
  std::string clock;  ///< `hh:mm:ss`.
  std::string nanos;  ///< Nine digits.
};

TimeParts SplitTime(int64_t ticks, int64_t per_second) {
  const int64_t seconds = FloorDivide(ticks, per_second);
  const int64_t days = FloorDivide(seconds, kSecondsPerDay);
  const int64_t of_day = seconds - (days * kSecondsPerDay);
  const int64_t fraction = ((ticks % per_second) + per_second) % per_second;
  return {days, fmt::format("{:02}:{:02}:{:02}", of_day / 3600, of_day / 60 % 60, of_day % 60),
          fmt::format("{:09}", fraction * (1'000'000'000 / per_second))};
}

std::string WithFraction(const std::string& clock, const std::string& digits) {
  return digits.empty() ? clock : clock + "." + digits;
}

std::string PlainDecimal(Int128 unscaled, int scale) {
  std::string digits = fmt::format("{:0{}}", unscaled < 0 ? -unscaled : unscaled, scale + 1);
  if (scale > 0) digits.insert(digits.size() - scale, ".");
  return unscaled < 0 ? "-" + digits : digits;
}

}  // namespace

std::string CastText(const Value& value, const arrow::Field& field) {
  const arrow::DataType& type = *field.type();
  if (type.id() == arrow::Type::DATE32) return DateText(std::get<int64_t>(value));
  if (type.id() == arrow::Type::TIMESTAMP) {
    auto [days, clock, nanos] = SplitTime(std::get<int64_t>(value), TicksPerSecond(type));
    while (std::ssize(nanos) > TypeLength(field).value_or(6) && nanos.ends_with('0'))
      nanos.pop_back();
    return DateText(days) + " " + WithFraction(clock, nanos);
  }
  if (type.id() == arrow::Type::INT32 && TypeRoot(field) == "TIME") {
    auto [days, clock, nanos] = SplitTime(std::get<int64_t>(value), 1000);
    nanos.resize(std::min(TypeLength(field).value_or(0), 9));
    while (nanos.size() > 1 && nanos.ends_with('0')) nanos.pop_back();
    return WithFraction(clock, nanos);
  }
  return InternalText(value, field);
}

std::string InternalText(const Value& value, const arrow::Field& field) {
  const arrow::DataType& type = *field.type();
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* real = std::get_if<double>(&value)) {
    return type.id() == arrow::Type::FLOAT ? JavaText(static_cast<float>(*real)) : JavaText(*real);
  }
  if (const auto* unscaled = std::get_if<Int128>(&value)) {
    return PlainDecimal(*unscaled, static_cast<const arrow::DecimalType&>(type).scale());
  }
  if (type.id() != arrow::Type::TIMESTAMP) return std::to_string(std::get<int64_t>(value));
  auto [days, clock, nanos] = SplitTime(std::get<int64_t>(value), TicksPerSecond(type));
  while (nanos.ends_with("000")) nanos.resize(nanos.size() - 3);
  if (nanos.empty() && clock.ends_with(":00")) clock.resize(clock.size() - 3);
  return DateText(days) + "T" + WithFraction(clock, nanos);
}

}  // namespace lakelet::paimon
