#pragma once

#include <cstddef>
#include <functional>

namespace lakelet {

/// The number of cores that this process may use.
size_t CoreCount();

/// Calls `work(0)` .. `work(count - 1)` on all cores, the caller's included, starting them in
/// order. Calls may nest. After a failure nothing new starts, and the first exception is rethrown
/// once the running calls have ended.
void ParallelFor(size_t count, const std::function<void(size_t)>& work);

}  // namespace lakelet
