#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "table/environment.h"

namespace lakelet {

/// Storage::TryLock(), again and again. Null if `patience` runs out.
std::unique_ptr<LockFile> WaitForLock(const Environment& environment, const std::string& path,
                                      std::chrono::milliseconds patience);

}  // namespace lakelet
