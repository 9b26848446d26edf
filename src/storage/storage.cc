#include "storage/storage.h"

#include <arrow/io/interfaces.h>

#include "base/arrow_status.h"
#include "base/error.h"

namespace lakelet {

std::string ReadFile(Storage& storage, const std::string& path) {
  const auto file = storage.Open(path);
  const int64_t size = Unwrap(file->GetSize());
  std::string content(size, '\0');
  content.resize(Unwrap(file->ReadAt(0, size, content.data())));
  return content;
}

std::optional<std::string> ReadFileIfExists(Storage& storage, const std::string& path) {
  try {
    return ReadFile(storage, path);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kNotFound) throw;
    return std::nullopt;
  }
}

}  // namespace lakelet
