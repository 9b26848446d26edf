#include "support/temp_folder.h"

#include <filesystem>

#include "base/random.h"
#include "storage/path.h"

namespace lakelet::testing {

TempFolder::TempFolder()
    : path_(std::filesystem::temp_directory_path() / ("lakelet-test-" + Random().Uuid())) {
  std::filesystem::create_directory(path_);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::operator/(std::string_view name) const { return JoinPath(path_, name); }

}  // namespace lakelet::testing
