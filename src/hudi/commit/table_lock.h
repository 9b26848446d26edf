#pragma once

#include <memory>
#include <string>

#include "table/environment.h"

namespace lakelet::hudi {

/// The table's lock, held while this lives: the file of Java's FileSystemBasedLockProvider.
/// It is not reentrant. Functions that need it take a `const TableLock&`; those that take a
/// pointer use that lock, or take their own for as long as needed when it is null.
class TableLock {
 public:
  /// Waits for it. Throws Error: kCancelled, or kIo after `hoodie.write.lock.wait_time_ms`.
  TableLock(const Environment& environment, const std::string& base_path);

 private:
  std::unique_ptr<LockFile> file_;
};

}  // namespace lakelet::hudi
