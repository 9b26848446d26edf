#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace lakelet {

/// The source of file ids and back-off jitter. Thread-safe.
class Random {
 public:
  /// Seeded by the operating system.
  Random();
  /// Repeatable, for tests.
  explicit Random(uint64_t seed);
  ~Random();

  uint64_t Next();
  /// A version 4 UUID in its usual spelling.
  std::string Uuid();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lakelet
