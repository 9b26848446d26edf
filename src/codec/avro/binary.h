#pragma once

// The primitives of Avro's binary encoding. Inline, because every value passes through them.

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "codec/avro/schema.h"

namespace lakelet::avro {

/// Reads untrusted bytes, which it borrows. Damage throws Error (kCorrupt).
class Decoder {
 public:
  explicit Decoder(std::string_view bytes)
      : next_(bytes.data()), end_(next_ + bytes.size()), items_left_(bytes.size() + kEmptyItems) {}

  [[nodiscard]] std::string_view rest() const { return {next_, end_}; }

  /// A varint without a sign.
  uint64_t Unsigned() {
    if (next_ != end_ && static_cast<uint8_t>(*next_) < 0x80) [[likely]] {
      return static_cast<uint8_t>(*next_++);
    }
    return LongerUnsigned();
  }

  /// An int or a long.
  int64_t Long() {
    const uint64_t zigzag = Unsigned();
    return static_cast<int64_t>((zigzag >> 1) ^ (0 - (zigzag & 1)));
  }

  /// The position of a union's branch or an enum's symbol, among `count`.
  size_t Index(size_t count) {
    const auto index = static_cast<size_t>(Long());
    if (index >= count) [[unlikely]]
      Damaged("a union branch or enum symbol does not exist");
    return index;
  }

  std::string_view Take(size_t size) {
    if (size > static_cast<size_t>(end_ - next_)) [[unlikely]]
      Damaged("a value is cut short");
    next_ += size;
    return {next_ - size, size};
  }

  /// A string or bytes.
  std::string_view Bytes() { return Take(static_cast<size_t>(Long())); }

  /// A float or double.
  template <typename Number>
  Number Real() {
    Number value{};
    std::memcpy(&value, Take(sizeof(Number)).data(), sizeof(Number));
    return value;
  }

  /// Calls `read_item` for each item of an array or entry of a map.
  template <typename ReadItem>
  void Items(const ReadItem& read_item) {
    while (const size_t count = BlockCount()) {
      for (size_t i = 0; i < count; ++i) read_item();
    }
  }

  /// Refuses a count of values that the input cannot hold.
  void ExpectItems(size_t count);

  void Skip(const Schema& schema);

 private:
  /// Items such as nulls take no bytes, so the input's size alone does not bound their number.
  static constexpr size_t kEmptyItems = 1 << 16;

  [[noreturn]] static void Damaged(const char* what);

  uint64_t LongerUnsigned();
  size_t BlockCount();

  const char* next_;
  const char* end_;
  size_t items_left_;
};

/// Appends an int, a long, a count or an index.
inline void AppendLong(std::string& out, int64_t value) {
  auto zigzag = (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63);
  for (; zigzag >= 0x80; zigzag >>= 7) out.push_back(static_cast<char>(zigzag | 0x80));
  out.push_back(static_cast<char>(zigzag));
}

/// Appends a string or bytes.
inline void AppendBytes(std::string& out, std::string_view bytes) {
  AppendLong(out, static_cast<int64_t>(bytes.size()));
  out.append(bytes);
}

/// A big-endian two's-complement integer without its redundant leading bytes: the form of a
/// decimal's unscaled value.
std::string_view ShortestInteger(std::string_view big_endian);

}  // namespace lakelet::avro
