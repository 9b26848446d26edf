#include "hudi/commit/table_lifecycle.h"

#include <algorithm>

#include "base/error.h"
#include "hudi/metadata/metadata_writer.h"
#include "hudi/view/file_name.h"
#include "storage/path.h"

namespace lakelet::hudi {
namespace {

/// In `.hoodie` while the folder is on its way to or from being a table. Without a
/// hoodie.properties beside it, it says that everything in the folder is ours to delete.
constexpr std::string_view kUnpublishedFile = ".lakelet_unpublished";

std::string UnpublishedPath(const std::string& base_path) {
  return JoinPath(JoinPath(base_path, kMetaFolder), kUnpublishedFile);
}

/// True also of what a writer leaves when the table is dropped under it.
bool HoldsNothing(Storage& storage, const std::string& folder) {
  return std::ranges::all_of(storage.List(folder), [&](const FileInfo& entry) {
    if (entry.is_folder) return HoldsNothing(storage, JoinPath(folder, entry.name));
    return entry.name == kPartitionMetadataFile ||
           (BaseName(folder) == kMetaFolder &&
            (entry.name == "lock" || entry.name.ends_with(".tmp")));
  });
}

void CheckVacant(Storage& storage, const std::string& base_path) {
  if (HasTableConfig(storage, base_path)) {
    Fail(ErrorKind::kAlreadyExists, "there is already a Hudi table in {}", base_path);
  }
  if (!storage.Stat(UnpublishedPath(base_path)) && !HoldsNothing(storage, base_path)) {
    Fail(ErrorKind::kAlreadyExists, "cannot create a table in {}: the folder holds other files",
         base_path);
  }
}

/// Deletes all but the lock and the file that allows it.
void Clear(Storage& storage, const std::string& base_path) {
  for (const FileInfo& entry : storage.List(base_path)) {
    if (entry.name != kMetaFolder) storage.DeleteTree(JoinPath(base_path, entry.name));
  }
  const std::string meta_folder = JoinPath(base_path, kMetaFolder);
  for (const FileInfo& entry : storage.List(meta_folder)) {
    // Those who wait for the lock make and remove temporary files.
    if (entry.name == "lock" || entry.name == kUnpublishedFile || entry.name.ends_with(".tmp"))
      continue;
    storage.DeleteTree(JoinPath(meta_folder, entry.name));
  }
}

}  // namespace

NewTable::NewTable(const Environment& environment, const std::string& base_path, Options properties)
    : table_(EmptyTable(environment, base_path, std::move(properties))) {
  Storage& storage = table_.storage();
  folder_existed_ = storage.Stat(base_path).has_value();
  CheckVacant(storage, base_path);
  storage.CreateFolder(JoinPath(base_path, kMetaFolder));
  lock_ = std::make_unique<TableLock>(environment, base_path);
  CheckVacant(storage, base_path);
  if (!storage.PutIfAbsent(UnpublishedPath(base_path), "", Durability::kProcessCrash)) {
    Clear(storage, base_path);
  }
  storage.CreateFolder(JoinPath(base_path, table_.config.archive_folder));
}

NewTable::~NewTable() {
  Storage& storage = table_.storage();
  try {
    if (published_ || HasTableConfig(storage, table_.base_path)) return;
    Clear(storage, table_.base_path);
    storage.DeleteTree(folder_existed_ ? JoinPath(table_.base_path, kMetaFolder)
                                       : table_.base_path);
  } catch (const std::exception&) {
    // The next creation in this folder clears what is left.
    return;
  }
}

void NewTable::Publish() {
  Storage& storage = table_.storage();
  try {
    WriteTableConfig(storage, table_.base_path, table_.config.properties);
    published_ = true;
    storage.Delete(UnpublishedPath(table_.base_path));
    table_.is_published = true;
    MetadataWriter(ReloadTable(table_, *lock_)).Finish();
  } catch (const Error&) {
    if (!published_ && !HasTableConfig(storage, table_.base_path)) throw;
  }
}

void DropTable(const Environment& environment, const std::string& base_path) {
  Storage& storage = *environment.storage;
  if (!HasTableConfig(storage, base_path)) {
    Fail(ErrorKind::kNotFound, "{} is not a Hudi table, so it is not deleted", base_path);
  }
  const TableLock lock(environment, base_path);
  storage.Put(UnpublishedPath(base_path), "", Durability::kProcessCrash);
  DeleteTableConfig(storage, base_path);
  Clear(storage, base_path);
  storage.DeleteTree(base_path);
}

}  // namespace lakelet::hudi
