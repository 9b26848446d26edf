#include "codec/md5.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include "base/bytes.h"

namespace lakelet {
namespace {

using State = std::array<uint32_t, 4>;
using Chunk = std::array<uint32_t, 16>;

void Absorb(State& state, const Chunk& chunk) {
  static const auto kSines = [] {
    std::array<uint32_t, 64> sines{};
    for (size_t i = 0; i < sines.size(); ++i) {
      sines.at(i) = static_cast<uint32_t>(std::abs(std::sin(static_cast<double>(i + 1))) * 0x1p32);
    }
    return sines;
  }();
  constexpr std::array kShifts = {7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};

  auto [a, b, c, d] = state;
  for (size_t step = 0; step < kSines.size(); ++step) {
    const size_t round = step / 16;
    const State mixes = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
    const std::array words = {step, (5 * step) + 1, (3 * step) + 5, 7 * step};
    const uint32_t sum = a + mixes.at(round) + kSines.at(step) + chunk.at(words.at(round) % 16);
    const uint32_t next = b + std::rotl(sum, kShifts.at((round * 4) + (step % 4)));
    a = std::exchange(d, std::exchange(c, std::exchange(b, next)));
  }
  state = {state[0] + a, state[1] + b, state[2] + c, state[3] + d};
}

}  // namespace

std::string Md5(std::string_view bytes) {
  std::string padded = std::string(bytes) + '\x80';
  while (padded.size() % sizeof(Chunk) != sizeof(Chunk) - sizeof(uint64_t)) padded += '\0';
  AppendLittleEndian(padded, uint64_t{bytes.size()} * 8);

  State state = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
  for (ByteReader in(padded, "a padded message"); in.remaining() > 0;) {
    Absorb(state, in.LittleEndian<Chunk>());
  }
  std::string digest;
  AppendLittleEndian(digest, state);
  return digest;
}

}  // namespace lakelet
