#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lakelet {

/// Letter case is ASCII's throughout: these serve keywords, names and option values.
std::string ToLower(std::string_view text);
std::string ToUpper(std::string_view text);
bool EqualsIgnoreCase(std::string_view a, std::string_view b);

std::string_view Trim(std::string_view text);

/// The pieces between separators, empty ones included. They borrow from `text`.
std::vector<std::string_view> SplitText(std::string_view text, char separator);

/// The items of a comma-separated list, trimmed, without empty ones.
std::vector<std::string> SplitList(std::string_view text);

std::string Join(std::span<const std::string> pieces, std::string_view separator);

/// The number that is the whole of `text`, if it fits.
template <typename Number>
std::optional<Number> ParseNumber(std::string_view text) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

}  // namespace lakelet
