#include "hudi/view/file_slice.h"

namespace lakelet::hudi {

int64_t FileSlice::LogBytes() const {
  int64_t bytes = 0;
  for (const LogFile& log : logs) bytes += log.size_bytes;
  return bytes;
}

int64_t FileSlice::SizeBytes() const { return LogBytes() + (base ? base->size_bytes : 0); }

}  // namespace lakelet::hudi
