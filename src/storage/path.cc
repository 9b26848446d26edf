#include "storage/path.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"

namespace lakelet {

std::string NormalizeLocation(std::string_view location) {
  std::string_view path = location;
  if (EqualsIgnoreCase(path.substr(0, 5), "file:")) {
    path.remove_prefix(5);
    if (path.starts_with("//localhost/")) path.remove_prefix(11);
  } else if (const size_t end = path.find("://"); end != std::string_view::npos) {
    Fail(ErrorKind::kUnsupported, "storage scheme '{}' is not supported", path.substr(0, end));
  }
  if (path.empty()) Fail(ErrorKind::kInvalid, "the location '{}' names no folder", location);
  std::string normal = std::filesystem::absolute(path).lexically_normal().string();
  while (normal.starts_with("//")) normal.erase(0, 1);
  if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  return normal;
}

std::string JoinPath(std::string_view folder, std::string_view name) {
  std::string path(folder);
  if (!folder.empty() && !name.empty() && !folder.ends_with('/')) path += '/';
  return path.append(name);
}

std::string JoinInside(std::string_view folder, std::string_view relative) {
  const auto parts = SplitText(relative, '/');
  if (relative.starts_with('/') || relative.find('\0') != std::string_view::npos ||
      std::ranges::find(parts, "..") != parts.end()) {
    Fail(ErrorKind::kInvalid, "the path '{}' leads outside {}", relative, folder);
  }
  return JoinPath(folder, relative);
}

std::string_view ParentPath(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return {};
  return path.substr(0, std::max<size_t>(slash, 1));
}

std::string_view BaseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace lakelet
