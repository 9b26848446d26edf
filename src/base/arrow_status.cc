#include "base/arrow_status.h"

#include "base/error.h"

namespace lakelet {

void ThrowStatus(const arrow::Status& status) {
  ErrorKind kind = ErrorKind::kInvalid;
  if (status.IsIOError() || status.IsOutOfMemory()) kind = ErrorKind::kIo;
  if (status.IsNotImplemented()) kind = ErrorKind::kUnsupported;
  if (status.IsCancelled()) kind = ErrorKind::kCancelled;
  throw Error(kind, status.message());
}

}  // namespace lakelet
