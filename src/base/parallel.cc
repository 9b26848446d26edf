#include "base/parallel.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>

#include <arrow/util/thread_pool.h>

namespace lakelet {
namespace {

/// The caller waits only for items that some thread has taken, never for a queued helper, so
/// nested loops cannot starve each other. A helper that starts late finds nothing left.
class Loop {
 public:
  Loop(size_t count, const std::function<void(size_t)>& work) : count_(count), work_(&work) {}

  void Help() {
    std::unique_lock lock(mutex_);
    while (next_ < count_) {
      const size_t item = next_++;
      ++running_;
      lock.unlock();
      std::exception_ptr failure;
      try {
        (*work_)(item);
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      --running_;
      if (failure && !failure_) {
        failure_ = failure;
        next_ = count_;
      }
    }
    idle_.notify_all();
  }

  void Wait() {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return running_ == 0; });
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  size_t count_;
  const std::function<void(size_t)>* work_;
  std::mutex mutex_;
  std::condition_variable idle_;
  size_t next_ = 0;
  size_t running_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

size_t CoreCount() { return static_cast<size_t>(arrow::GetCpuThreadPoolCapacity()); }

void ParallelFor(size_t count, const std::function<void(size_t)>& work) {
  const auto loop = std::make_shared<Loop>(count, work);
  for (size_t helper = 1; helper < std::min(count, CoreCount()); ++helper) {
    // Without the helper the caller does its share.
    if (!arrow::internal::GetCpuThreadPool()->Spawn([loop] { loop->Help(); }).ok()) break;
  }
  loop->Help();
  loop->Wait();
}

}  // namespace lakelet
