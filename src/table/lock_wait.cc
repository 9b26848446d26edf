#include "table/lock_wait.h"

#include <algorithm>

namespace lakelet {

std::unique_ptr<LockFile> WaitForLock(const Environment& environment, const std::string& path,
                                      std::chrono::milliseconds patience) {
  constexpr int64_t kLongestPauseMs = 16;
  const TimePoint start = environment.clock->Now();
  for (int64_t pause_ms = 1;; pause_ms = std::min(2 * pause_ms, kLongestPauseMs)) {
    if (auto lock = environment.storage->TryLock(path)) return lock;
    environment.CheckCancelled();
    if (environment.clock->Now() - start >= patience) return nullptr;
    environment.clock->Sleep(
        std::chrono::milliseconds(1 + (environment.random->Next() % pause_ms)));
  }
}

}  // namespace lakelet
