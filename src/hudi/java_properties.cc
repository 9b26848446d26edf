#include "hudi/java_properties.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>

#include <fmt/format.h>

#include "base/error.h"

namespace lakelet::hudi {
namespace {

constexpr std::string_view kBlanks = " \t\f";

void SkipAny(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

void AppendUtf8(std::string& out, uint32_t code) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  int trailing = 1;
  if (code >= 0x800) trailing = code < 0x10000 ? 2 : 3;
  out += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
  while (trailing-- > 0) out += static_cast<char>(0x80U | ((code >> (6 * trailing)) & 0x3FU));
}

/// Takes one character. A byte that starts no UTF-8 sequence stands for itself, as in Latin-1.
uint32_t TakeUtf8(std::string_view& text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const size_t size = std::countl_one(lead);
  uint32_t code = lead & (0x7FU >> size);
  bool valid = size >= 2 && size <= 4 && size <= text.size();
  for (size_t i = 1; valid && i < size; ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    valid = (byte & 0xC0U) == 0x80;
    code = (code << 6) | (byte & 0x3FU);
  }
  text.remove_prefix(valid ? size : 1);
  return valid ? code : lead;
}

uint32_t TakeCodeUnit(std::string_view& text, std::string_view path) {
  uint32_t unit = 0;
  const std::string_view digits = text.substr(0, 4);
  if (digits.size() < 4 ||
      std::from_chars(digits.begin(), digits.end(), unit, 16).ptr != digits.end()) {
    Fail(ErrorKind::kCorrupt, "{} has the malformed escape \\u{}", path, digits);
  }
  text.remove_prefix(4);
  return unit;
}

/// Takes what follows a backslash.
void Unescape(std::string_view& text, std::string& out, std::string_view path) {
  constexpr std::string_view kLetters = "tnrf";
  constexpr std::string_view kMeanings = "\t\n\r\f";
  const char letter = text[0];
  text.remove_prefix(1);
  if (letter == '\r' || letter == '\n') {
    if (letter == '\r' && text.starts_with('\n')) text.remove_prefix(1);
    SkipAny(text, kBlanks);
  } else if (letter == 'u') {
    uint32_t code = TakeCodeUnit(text, path);
    if ((code & 0xFC00U) == 0xD800 && text.starts_with("\\u")) {
      text.remove_prefix(2);
      code = 0x10000 + ((code & 0x3FFU) << 10) + (TakeCodeUnit(text, path) & 0x3FFU);
    }
    AppendUtf8(out, code);
  } else {
    const size_t known = kLetters.find(letter);
    out += known == std::string_view::npos ? letter : kMeanings[known];
  }
}

std::string TakeUntil(std::string_view& text, std::string_view stops, std::string_view path) {
  std::string out;
  while (!text.empty() && std::ranges::find(stops, text[0]) == stops.end()) {
    if (text[0] != '\\') {
      AppendUtf8(out, TakeUtf8(text));
      continue;
    }
    text.remove_prefix(1);
    if (!text.empty()) Unescape(text, out, path);
  }
  return out;
}

void AppendEscaped(std::string& out, std::string_view text, bool is_key) {
  for (bool first = true; !text.empty(); first = false) {
    const uint32_t code = TakeUtf8(text);
    if (code >= 0x10000) {
      out += fmt::format("\\u{:04X}\\u{:04X}", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FFU));
    } else if (code < ' ' || code > '~') {
      out += fmt::format("\\u{:04X}", code);
    } else {
      const auto plain = static_cast<char>(code);
      const bool special = std::string_view("\\=:#!").find(plain) != std::string_view::npos;
      if (special || (plain == ' ' && (is_key || first))) out += '\\';
      out += plain;
    }
  }
}

}  // namespace

Options ParseJavaProperties(std::string_view text, std::string_view path) {
  Options properties;
  for (SkipAny(text, " \t\f\r\n"); !text.empty(); SkipAny(text, " \t\f\r\n")) {
    if (text[0] == '#' || text[0] == '!') {
      text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
      continue;
    }
    std::string key = TakeUntil(text, "=: \t\f\r\n", path);
    SkipAny(text, kBlanks);
    if (text.starts_with('=') || text.starts_with(':')) text.remove_prefix(1);
    SkipAny(text, kBlanks);
    properties.insert_or_assign(std::move(key), TakeUntil(text, "\r\n", path));
  }
  return properties;
}

std::string FormatJavaProperties(const Options& properties) {
  std::string text;
  for (const auto& [key, value] : properties) {
    AppendEscaped(text, key, true);
    text += '=';
    AppendEscaped(text, value, false);
    text += '\n';
  }
  return text;
}

}  // namespace lakelet::hudi
