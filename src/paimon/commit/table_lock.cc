#include "paimon/commit/table_lock.h"

#include "base/error.h"
#include "storage/path.h"
#include "table/lock_wait.h"

namespace lakelet::paimon {

TableLock::TableLock(const Environment& environment, const std::string& location) {
  constexpr std::chrono::minutes kPatience(10);
  const std::string path = JoinPath(JoinPath(location, kOwnFolder), "lock");
  file_ = WaitForLock(environment, path, kPatience);
  if (!file_) {
    Fail(ErrorKind::kIo, "another writer has held the lock {} for {} minutes", path,
         kPatience.count());
  }
}

TableState Refresh(const TableState& table) {
  const TableState loaded = LoadTable(table.environment, table.location, table.branch);
  // The time tells a table from one that was created in its place.
  if (loaded.schema.id != table.schema.id ||
      loaded.schema.time_millis != table.schema.time_millis) {
    Fail(ErrorKind::kConflict, "the schema of the table at {} has changed", table.location);
  }
  TableState current = table;
  current.latest = loaded.latest;
  return current;
}

}  // namespace lakelet::paimon
