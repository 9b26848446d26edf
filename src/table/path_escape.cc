#include "table/path_escape.h"

#include <charconv>
#include <cstdint>

#include <fmt/format.h>

namespace lakelet {

std::string EscapePathPart(std::string_view text, std::string_view also) {
  constexpr std::string_view kReserved = "\"#%'*/:=?\\{[]^\x7F";
  std::string escaped;
  for (const char c : text) {
    if (static_cast<uint8_t>(c) < ' ' || kReserved.find(c) != std::string_view::npos ||
        also.find(c) != std::string_view::npos) {
      escaped += fmt::format("%{:02X}", static_cast<uint8_t>(c));
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string UnescapePathPart(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const char* digits = text.data() + i + 1;
    if (text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      plain += static_cast<char>(byte);
      i += 2;
    } else {
      plain += text[i];
    }
  }
  return plain;
}

}  // namespace lakelet
