#include "hudi/log/kryo.h"

#include <arrow/result.h>
#include <arrow/util/utf8.h>

namespace lakelet::hudi::kryo {
namespace {

constexpr uint8_t kHighBit = 0x80;
/// The ninth byte of a varint has no room for a continuation bit.
constexpr int kLastShift = 56;

/// Kryo spells each UTF-16 unit as UTF-8 would spell a character, surrogates too.
char16_t TakeUnit(ByteReader& in) {
  const auto first = in.BigEndian<uint8_t>();
  if (first < kHighBit) return first;
  const unsigned second = in.BigEndian<uint8_t>() & 0x3fU;
  if (first < 0xe0) return static_cast<char16_t>((first & 0x1fU) << 6 | second);
  const unsigned third = in.BigEndian<uint8_t>() & 0x3fU;
  return static_cast<char16_t>((first & 0x0fU) << 12 | second << 6 | third);
}

void AppendUnit(std::string& out, char16_t unit) {
  if (unit < kHighBit) return out.push_back(static_cast<char>(unit));
  if (unit < 0x800) {
    out.push_back(static_cast<char>(0xc0 | unit >> 6));
  } else {
    out.push_back(static_cast<char>(0xe0 | unit >> 12));
    out.push_back(static_cast<char>(0x80 | (unit >> 6 & 0x3f)));
  }
  out.push_back(static_cast<char>(0x80 | (unit & 0x3f)));
}

}  // namespace

uint64_t TakeVarint(ByteReader& in) {
  uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const uint64_t byte = in.BigEndian<uint8_t>();
    if (byte < kHighBit || shift == kLastShift) return value | byte << shift;
    value |= (byte - kHighBit) << shift;
  }
}

int64_t TakeSignedVarint(ByteReader& in) {
  const uint64_t zigzag = TakeVarint(in);
  return static_cast<int64_t>((zigzag >> 1) ^ (0 - (zigzag & 1)));
}

std::string TakeString(ByteReader& in) {
  auto byte = in.BigEndian<uint8_t>();
  if (byte < kHighBit) {
    // ASCII, whose last character has the high bit set.
    std::string text;
    for (; byte < kHighBit; byte = in.BigEndian<uint8_t>()) text.push_back(static_cast<char>(byte));
    return text + static_cast<char>(byte - kHighBit);
  }
  // One more than the number of units: six bits here, and the rest in a varint.
  uint64_t count = byte & 0x3fU;
  if ((byte & 0x40U) != 0) count |= TakeVarint(in) << 6;
  std::u16string units;
  for (; count > 1; --count) units.push_back(TakeUnit(in));
  arrow::Result<std::string> text = arrow::util::UTF16StringToUTF8(units);
  if (!text.ok()) Fail(ErrorKind::kCorrupt, "a string is not Unicode");
  return *std::move(text);
}

void AppendVarint(std::string& out, uint64_t value) {
  for (int shift = 0; value >= kHighBit && shift < kLastShift; shift += 7, value >>= 7) {
    out.push_back(static_cast<char>(value | kHighBit));
  }
  out.push_back(static_cast<char>(value));
}

void AppendSignedVarint(std::string& out, int64_t value) {
  AppendVarint(out, (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63));
}

void AppendString(std::string& out, std::string_view text) {
  const arrow::Result<std::u16string> units = arrow::util::UTF8StringToUTF16(text);
  if (!units.ok()) Fail(ErrorKind::kInvalid, "'{}' is not UTF-8", text);
  const size_t count = units->size() + 1;
  out.push_back(static_cast<char>(kHighBit | (count >= 0x40 ? 0x40 : 0) | (count & 0x3f)));
  if (count >= 0x40) AppendVarint(out, count >> 6);
  for (const char16_t unit : *units) AppendUnit(out, unit);
}

}  // namespace lakelet::hudi::kryo
