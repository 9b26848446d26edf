#include "hudi/view/file_listing.h"

#include <algorithm>

#include "base/parallel.h"
#include "hudi/view/file_name.h"
#include "storage/path.h"

namespace lakelet::hudi {
namespace {

class FromStorage final : public FileListing {
 public:
  explicit FromStorage(const TableState& table)
      : storage_(table.environment.storage), base_path_(table.base_path) {}

  [[nodiscard]] std::vector<std::string> Partitions() const override {
    std::vector<std::string> partitions;
    for (std::vector<std::string> level = {""}; !level.empty();) {
      std::vector<Folder> folders(level.size());
      ParallelFor(level.size(), [&](size_t i) { folders[i] = Inspect(level[i]); });
      std::vector<std::string> below;
      for (size_t i = 0; i < level.size(); ++i) {
        if (folders[i].is_partition) partitions.push_back(level[i]);
        below.insert(below.end(), folders[i].children.begin(), folders[i].children.end());
      }
      level = std::move(below);
    }
    std::ranges::sort(partitions);
    return partitions;
  }

  [[nodiscard]] std::vector<FileInfo> Files(const std::string& partition) const override {
    return storage_->List(JoinInside(base_path_, partition));
  }

 private:
  struct Folder {
    bool is_partition = false;
    std::vector<std::string> children;
  };

  /// As in Java, nothing below a partition is another partition.
  [[nodiscard]] Folder Inspect(const std::string& relative) const {
    const std::string path = JoinPath(base_path_, relative);
    if (storage_->Stat(JoinPath(path, kPartitionMetadataFile))) return {true, {}};
    Folder folder;
    for (const FileInfo& entry : storage_->List(path)) {
      // The file may carry the extension of the base format.
      if (entry.name.starts_with(kPartitionMetadataFile)) return {true, {}};
      if (!entry.is_folder || entry.name == kMetaFolder) continue;
      folder.children.push_back(relative.empty() ? entry.name : JoinPath(relative, entry.name));
    }
    return folder;
  }

  std::shared_ptr<Storage> storage_;
  std::string base_path_;
};

}  // namespace

std::shared_ptr<const FileListing> StorageListing(const TableState& table) {
  return std::make_shared<FromStorage>(table);
}

}  // namespace lakelet::hudi
