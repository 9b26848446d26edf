#include "base/clock.h"

#include <thread>

namespace lakelet {
namespace {

class RealClock final : public Clock {
 public:
  [[nodiscard]] TimePoint Now() const override {
    return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  }
  void Sleep(std::chrono::milliseconds duration) override { std::this_thread::sleep_for(duration); }
};

}  // namespace

std::shared_ptr<Clock> SystemClock() { return std::make_shared<RealClock>(); }

}  // namespace lakelet
