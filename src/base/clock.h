#pragma once

#include <chrono>
#include <memory>

namespace lakelet {

using TimePoint = std::chrono::sys_time<std::chrono::milliseconds>;

/// Wall-clock time. Tests pass in one that they move by hand. Thread-safe.
class Clock {
 public:
  virtual ~Clock() = default;
  [[nodiscard]] virtual TimePoint Now() const = 0;
  virtual void Sleep(std::chrono::milliseconds duration) = 0;
};

std::shared_ptr<Clock> SystemClock();

}  // namespace lakelet
