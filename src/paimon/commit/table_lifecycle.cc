#include "paimon/commit/table_lifecycle.h"

#include <algorithm>

#include "base/error.h"
#include "paimon/meta/paths.h"
#include "storage/path.h"

namespace lakelet::paimon {
namespace {

/// There while the folder is on its way to or from being a table. Without a schema file, it says
/// that everything in the folder is ours to delete.
std::string UnpublishedPath(const std::string& location) {
  return JoinPath(JoinPath(location, kOwnFolder), "unpublished");
}

/// True also of what a writer leaves when the table is dropped under it.
bool HoldsNothing(Storage& storage, const std::string& folder) {
  return std::ranges::all_of(storage.List(folder), [&](const FileInfo& entry) {
    return entry.is_folder &&
           (entry.name == kOwnFolder || HoldsNothing(storage, JoinPath(folder, entry.name)));
  });
}

void CheckVacant(Storage& storage, const std::string& location) {
  if (HasSchema(storage, location))
    Fail(ErrorKind::kAlreadyExists, "there is already a Paimon table in {}", location);
  if (!storage.Stat(UnpublishedPath(location)) && !HoldsNothing(storage, location)) {
    Fail(ErrorKind::kAlreadyExists, "cannot create a table in {}: the folder holds other files",
         location);
  }
}

/// Deletes all but the lock and the file that allows it.
void Clear(Storage& storage, const std::string& location) {
  for (const FileInfo& entry : storage.List(location)) {
    if (entry.name != kOwnFolder) storage.DeleteTree(JoinPath(location, entry.name));
  }
  const std::string own = JoinPath(location, kOwnFolder);
  for (const FileInfo& entry : storage.List(own)) {
    if (entry.is_folder) storage.DeleteTree(JoinPath(own, entry.name));
  }
}

}  // namespace

NewTable::NewTable(TableState table) : table_(std::move(table)) {
  Storage& storage = table_.storage();
  folder_existed_ = storage.Stat(table_.location).has_value();
  CheckVacant(storage, table_.location);
  lock_ = std::make_unique<TableLock>(table_.environment, table_.location);
  CheckVacant(storage, table_.location);
  if (!storage.PutIfAbsent(UnpublishedPath(table_.location), "", Durability::kProcessCrash))
    Clear(storage, table_.location);
}

NewTable::~NewTable() {
  Storage& storage = table_.storage();
  try {
    if (published_ || HasSchema(storage, table_.location)) return;
    Clear(storage, table_.location);
    storage.DeleteTree(folder_existed_ ? JoinPath(table_.location, kOwnFolder) : table_.location);
  } catch (const std::exception&) {
    // The next creation in this folder clears what is left.
    return;
  }
}

void NewTable::Publish() {
  Storage& storage = table_.storage();
  const std::string path = SchemaPath(table_, table_.schema.id);
  const std::string content = SerializeSchema(table_.schema);
  try {
    if (!storage.PutIfAbsent(path, content, Durability::kPowerLoss)) {
      Fail(ErrorKind::kAlreadyExists, "there is already a Paimon table in {}", table_.location);
    }
    published_ = true;
    storage.Delete(UnpublishedPath(table_.location));
  } catch (const Error&) {
    if (!published_ && ReadFileIfExists(storage, path) != content) throw;
  }
}

void DropTable(const Environment& environment, const std::string& location) {
  Storage& storage = *environment.storage;
  if (!HasSchema(storage, location))
    Fail(ErrorKind::kNotFound, "{} is not a Paimon table, so it is not deleted", location);
  const TableLock lock(environment, location);
  storage.Put(UnpublishedPath(location), "", Durability::kProcessCrash);
  try {
    storage.Rename(JoinPath(location, "schema"),
                   JoinPath(location, "dropped-" + environment.random->Uuid()));
  } catch (const Error&) {
    if (HasSchema(storage, location)) throw;
  }
  try {
    Clear(storage, location);
    storage.DeleteTree(location);
  } catch (const Error& error) {
    Fail(ErrorKind::kUnknownOutcome,
         "the table at {} is dropped, but some of its files may remain: {}", location,
         error.what());
  }
}

}  // namespace lakelet::paimon
