#pragma once

// Files written by Java, kept outside the checkout. Tests skip without them.

#include <filesystem>
#include <string>
#include <vector>

#include "support/temp_folder.h"

namespace lakelet::testing {

/// `LAKELET_CORPUS`, or `shared/corpus` beside the checkout. It may not exist.
std::filesystem::path CorpusFolder();

/// The names of the corpus's Hudi tables, sorted.
std::vector<std::string> HudiCorpusTables();

/// Unpacks a table of the format into `folder`, and returns its base path.
std::string UnpackTable(const std::string& format, const std::string& name,
                        const TempFolder& folder);

inline std::string UnpackHudiTable(const std::string& name, const TempFolder& folder) {
  return UnpackTable("hudi", name, folder);
}

}  // namespace lakelet::testing
