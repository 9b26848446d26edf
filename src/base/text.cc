#include "base/text.h"

#include <arrow/util/string.h>
#include <fmt/ranges.h>

namespace lakelet {

std::string ToLower(std::string_view text) { return arrow::internal::AsciiToLower(text); }

std::string ToUpper(std::string_view text) { return arrow::internal::AsciiToUpper(text); }

bool EqualsIgnoreCase(std::string_view a, std::string_view b) {
  return arrow::internal::AsciiEqualsCaseInsensitive(a, b);
}

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string_view> SplitText(std::string_view text, char separator) {
  return arrow::internal::SplitString(text, separator);
}

std::vector<std::string> SplitList(std::string_view text) {
  std::vector<std::string> items;
  for (const std::string_view piece : SplitText(text, ',')) {
    if (!Trim(piece).empty()) items.emplace_back(Trim(piece));
  }
  return items;
}

std::string Join(std::span<const std::string> pieces, std::string_view separator) {
  return fmt::to_string(fmt::join(pieces, separator));
}

}  // namespace lakelet
