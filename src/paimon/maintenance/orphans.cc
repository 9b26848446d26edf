#include "paimon/maintenance/orphans.h"

#include "base/parallel.h"
#include "paimon/commit/table_lock.h"
#include "paimon/maintenance/file_set.h"
#include "storage/path.h"

namespace lakelet::paimon {
namespace {

std::vector<std::string> BucketFolders(const TableState& table) {
  std::vector<std::string> folders = {
      JoinInside(table.location, GetOption(table.options(), "data-file.path-directory"))};
  const size_t partition_levels = table.schema.partition_keys.size();
  for (size_t level = 0; level <= partition_levels; ++level) {
    std::vector<std::string> inner;
    for (const std::string& folder : folders) {
      for (const FileInfo& entry : table.storage().List(folder)) {
        const bool fits = level < partition_levels ? entry.name.find('=') != std::string::npos
                                                   : entry.name.starts_with("bucket-");
        if (entry.is_folder && fits) inner.push_back(JoinPath(folder, entry.name));
      }
    }
    folders = std::move(inner);
  }
  return folders;
}

/// Hadoop's checksums go with their files. Java's packs of blobs are named only inside other files.
bool MayBeOrphan(const FileInfo& file) {
  return !file.is_folder && !file.name.ends_with(".crc") && !file.name.ends_with(".managed.blob");
}

}  // namespace

OrphanCount RemoveOrphans(const TableState& table, TimePoint older_than, bool dry_run) {
  std::vector<std::string> folders = BucketFolders(table);
  for (const char* name : {"manifest", "index", "statistics"})
    folders.push_back(JoinPath(table.location, name));
  std::vector<std::vector<FileInfo>> listings(folders.size());
  ParallelFor(folders.size(), [&](size_t i) { listings[i] = table.storage().List(folders[i]); });

  const TableLock lock(table.environment, table.location);
  const FileSet used = UsedFiles(table);
  OrphanCount count;
  for (size_t i = 0; i < folders.size(); ++i) {
    for (const FileInfo& file : listings[i]) {
      if (!MayBeOrphan(file) || file.modified >= older_than || used.Has(file.name)) continue;
      if (!dry_run) table.storage().Delete(JoinPath(folders[i], file.name));
      ++count.files;
      count.size_bytes += file.size_bytes;
    }
  }
  return count;
}

}  // namespace lakelet::paimon
