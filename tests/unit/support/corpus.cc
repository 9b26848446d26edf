#include "support/corpus.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.h"

namespace lakelet::testing {

std::filesystem::path CorpusFolder() {
  if (const char* folder = std::getenv("LAKELET_CORPUS")) return folder;
  // Test programs are in build/PRESET.
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../../../shared/corpus";
}

std::vector<std::string> HudiCorpusTables() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(CorpusFolder() / "hudi")) {
    if (entry.path().extension() == ".gz") names.push_back(entry.path().stem().stem());
  }
  std::ranges::sort(names);
  return names;
}

std::string UnpackTable(const std::string& format, const std::string& name,
                        const TempFolder& folder) {
  std::vector<std::string> words = {"tar", "-xzf", CorpusFolder() / format / (name + ".tar.gz"),
                                    "-C", folder.path()};
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  pid_t child = 0;
  int status = 1;
  if (posix_spawnp(&child, "tar", nullptr, nullptr, arguments.data(), environ) == 0) {
    waitpid(child, &status, 0);
  }
  if (status != 0) Fail(ErrorKind::kIo, "cannot unpack {}", words[2]);
  return folder / name;
}

}  // namespace lakelet::testing
