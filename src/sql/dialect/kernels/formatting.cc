#include "sql/dialect/kernels/formatting.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "sql/dialect/kernels/numbers.h"
#include "sql/dialect/kernels/strings.h"

namespace lakelet::sql {
namespace {

constexpr int32_t kMaxDigits = 400;

/// A number such as `-1.5E3`, without an exponent and with exactly `places` after the point.
std::string FixedPoint(std::string_view number, int32_t places, bool half_even, bool grouped) {
  const size_t exponent_at = std::min(number.find('E'), number.size());
  const auto exponent =
      exponent_at == number.size() ? 0 : ParseNumber<int16_t>(number.substr(exponent_at + 1));
  if (!DecimalDigits(number) || !exponent || places > kMaxDigits) {
    Fail(ErrorKind::kInvalid, "Cannot format '{}' as a number with {} decimal places", number,
         places);
  }
  const bool negative = number.starts_with('-');
  std::string digits(number.substr(negative ? 1 : 0, exponent_at - (negative ? 1 : 0)));
  auto whole = static_cast<int64_t>(std::min(digits.find('.'), digits.size())) + *exponent;
  std::erase(digits, '.');
  // A leading zero takes the carry.
  const int64_t zeros = std::max<int64_t>(1 - whole, 0) + 1;
  digits.insert(0, zeros, '0');
  whole += zeros;
  const auto kept = static_cast<size_t>(whole + places);
  digits.resize(std::max(digits.size(), kept + 1), '0');
  const bool is_tie =
      digits[kept] == '5' && digits.find_first_not_of('0', kept + 1) == std::string::npos;
  bool carry = digits[kept] >= '5' && !(is_tie && half_even && digits[kept - 1] % 2 == 0);
  digits.resize(kept);
  for (size_t at = kept; carry; --at) {
    carry = digits[at - 1] == '9';
    digits[at - 1] = carry ? '0' : static_cast<char>(digits[at - 1] + 1);
  }
  if (places > 0) digits.insert(whole, ".");
  const auto first =
      std::min(static_cast<int64_t>(std::min(digits.find_first_not_of('0'), kept)), whole - 1);
  for (int64_t at = whole - 3; grouped && at > first; at -= 3) digits.insert(at, ",");
  return (negative ? "-" : "") + digits.substr(first);
}

/// `%[position$][flags][width][.precision]conversion`
struct Specifier {
  std::optional<size_t> position;
  std::string_view flags;
  int32_t width = 0;
  std::optional<int32_t> precision;
  char conversion = 0;

  [[nodiscard]] bool Has(char flag) const { return flags.find(flag) != std::string::npos; }
};

std::string_view TakeAll(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

Specifier TakeSpecifier(std::string_view& text) {
  constexpr std::string_view kDigits = "0123456789";
  Specifier specifier;
  if (std::string_view after = text; !TakeAll(after, kDigits).empty() && after.starts_with('$')) {
    specifier.position = ParseNumber<size_t>(TakeAll(text, kDigits)).value_or(0) - 1;
    text.remove_prefix(1);
  }
  specifier.flags = TakeAll(text, "-+0,");
  specifier.width = ParseNumber<int16_t>(TakeAll(text, kDigits)).value_or(0);
  if (!TakeAll(text, ".").empty())
    specifier.precision = ParseNumber<int32_t>(TakeAll(text, kDigits));
  if (!text.empty()) specifier.conversion = text[0];
  text.remove_prefix(text.empty() ? 0 : 1);
  return specifier;
}

std::string Format(const Specifier& specifier, std::optional<std::string_view> argument) {
  std::string text;
  if (specifier.conversion == 's' || !argument) {
    text = Substring(argument.value_or("null"), 1, specifier.precision.value_or(INT32_MAX));
  } else {
    const bool is_integer = specifier.conversion == 'd';
    if (is_integer && !IntegerDigits(*argument))
      Fail(ErrorKind::kInvalid, "%d takes an integer, not '{}'", *argument);
    text = FixedPoint(*argument, is_integer ? 0 : specifier.precision.value_or(6), false,
                      specifier.Has(','));
    if (specifier.Has('+') && !text.starts_with('-')) text.insert(0, "+");
    if (specifier.Has('0') && std::ssize(text) < specifier.width) {
      text.insert(text.find_first_not_of("+-"), specifier.width - text.size(), '0');
    }
  }
  const bool fills_width = Substring(text, 1, specifier.width).size() < text.size();
  return fills_width ? text : Pad(text, specifier.width, " ", !specifier.Has('-'));
}

}  // namespace

std::string FormatString(std::string_view format, const TextList& arguments) {
  std::string result;
  size_t next = 0;
  std::string_view rest = format;
  for (size_t percent = 0; (percent = rest.find('%')) != std::string::npos;) {
    result += rest.substr(0, percent);
    rest.remove_prefix(percent + 1);
    const Specifier specifier = TakeSpecifier(rest);
    if (specifier.conversion == '%' || specifier.conversion == 'n') {
      result += specifier.conversion == '%' ? '%' : '\n';
      continue;
    }
    if (std::string_view("sdf").find(specifier.conversion) == std::string::npos) {
      Fail(ErrorKind::kUnsupported, "The format '{}' is not supported; use %s, %d and %f", format);
    }
    const size_t position = specifier.position ? *specifier.position : next++;
    if (position >= arguments.size())
      Fail(ErrorKind::kInvalid, "The format '{}' needs more arguments", format);
    result += Format(specifier, arguments[position]);
  }
  return result.append(rest);
}

std::optional<std::string> FormatNumber(std::string_view number, int32_t digits) {
  if (digits < 0) return std::nullopt;
  return FixedPoint(number, digits, true, true);
}

}  // namespace lakelet::sql
