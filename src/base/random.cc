#include "base/random.h"

#include <mutex>
#include <random>

#include <fmt/format.h>

namespace lakelet {

struct Random::State {
  std::mutex mutex;
  std::mt19937_64 engine;
};

Random::Random() : state_(std::make_unique<State>()) {
  std::random_device device;
  std::seed_seq seed{device(), device(), device(), device(), device(), device()};
  state_->engine.seed(seed);
}

Random::Random(uint64_t seed) : state_(std::make_unique<State>()) { state_->engine.seed(seed); }

Random::~Random() = default;

uint64_t Random::Next() {
  const std::scoped_lock lock(state_->mutex);
  return state_->engine();
}

std::string Random::Uuid() {
  const uint64_t high = Next();
  const uint64_t low = Next();
  return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32, (high >> 16) & 0xffff,
                     high & 0xfff, 0x8000 | ((low >> 48) & 0x3fff), low & 0xffffffffffff);
}

}  // namespace lakelet
