#include "sql/default_settings.h"

#include <cstdlib>

#include "base/error.h"
#include "base/text.h"
#include "storage/path.h"

namespace lakelet::sql {
namespace {

constexpr int kMaxIncludeDepth = 16;

/// Each line is `key value`, `key=value`, `include=file` or a `#` comment.
void AddFile(Storage& storage, const std::string& path, int depth, Options& settings) {
  if (depth > kMaxIncludeDepth) Fail(ErrorKind::kInvalid, "{} includes itself", path);
  const std::string content = ReadFile(storage, path);
  for (const std::string_view raw_line : SplitText(content, '\n')) {
    const std::string_view line = Trim(raw_line);
    const size_t key_end = line.find_first_of("= \t");
    if (line.starts_with('#') || key_end == std::string_view::npos) continue;
    const std::string key(line.substr(0, key_end));
    std::string_view value = Trim(line.substr(key_end));
    if (value.starts_with('=')) value = Trim(value.substr(1));
    if (key != "include") {
      settings[key] = value;
      continue;
    }
    const bool is_absolute = value.starts_with('/') || value.starts_with("file:");
    AddFile(storage, NormalizeLocation(is_absolute ? value : JoinPath(ParentPath(path), value)),
            depth + 1, settings);
  }
}

}  // namespace

Options DefaultSettings(Storage& storage) {
  Options settings;
  const char* folder = std::getenv("HUDI_CONF_DIR");
  if (folder == nullptr || *folder == '\0') return settings;
  for (const std::string_view name : {"hudi.default.conf", "hudi-defaults.conf"}) {
    const std::string path = JoinPath(NormalizeLocation(folder), name);
    if (storage.Stat(path)) AddFile(storage, path, 0, settings);
  }
  return settings;
}

}  // namespace lakelet::sql
