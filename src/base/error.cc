#include "base/error.h"

#include <fmt/format.h>

namespace lakelet {

void FailWith(ErrorKind kind, fmt::string_view format, fmt::format_args arguments) {
  throw Error(kind, fmt::vformat(format, arguments));
}

}  // namespace lakelet
