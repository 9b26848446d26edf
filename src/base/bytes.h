#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

#include "base/error.h"

namespace lakelet {

static_assert(std::endian::native == std::endian::little);

/// Reads fields from untrusted bytes. Running past the end throws Error (kCorrupt), naming `what`.
/// Borrows both the bytes and the name.
class ByteReader {
 public:
  ByteReader(std::string_view bytes, std::string_view what) : rest_(bytes), what_(what) {}

  [[nodiscard]] size_t remaining() const { return rest_.size(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  /// A negative length, once converted, is also past the end.
  std::string_view Take(size_t size) {
    if (size > rest_.size()) {
      Fail(ErrorKind::kCorrupt, "{} is cut short or damaged: needs {} bytes, has {}", what_, size,
           rest_.size());
    }
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  template <typename Number>
  Number LittleEndian() {
    Number value{};
    std::memcpy(&value, Take(sizeof(Number)).data(), sizeof(Number));
    return value;
  }

  template <typename Number>
  Number BigEndian() {
    auto bytes = LittleEndian<std::array<char, sizeof(Number)>>();
    std::ranges::reverse(bytes);
    return std::bit_cast<Number>(bytes);
  }

 private:
  std::string_view rest_;
  std::string_view what_;
};

template <typename Number>
void AppendLittleEndian(std::string& out, Number value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(value);
  out.append(bytes.data(), bytes.size());
}

template <typename Number>
void AppendBigEndian(std::string& out, Number value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(value);
  out.append(bytes.rbegin(), bytes.rend());
}

}  // namespace lakelet
