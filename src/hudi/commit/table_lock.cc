#include "hudi/commit/table_lock.h"

#include "base/error.h"
#include "storage/path.h"
#include "table/lock_wait.h"

namespace lakelet::hudi {
namespace {

constexpr int64_t kDefaultWaitMs = int64_t{10} * 60 * 1000;

}  // namespace

TableLock::TableLock(const Environment& environment, const std::string& base_path) {
  const Options& settings = environment.settings;
  const auto folder = FindOption(settings, "hoodie.write.lock.filesystem.path");
  const std::string path =
      JoinPath(folder ? NormalizeLocation(*folder) : JoinPath(base_path, kMetaFolder), "lock");
  const std::chrono::milliseconds patience(
      GetIntOption(settings, "hoodie.write.lock.wait_time_ms", kDefaultWaitMs));
  file_ = WaitForLock(environment, path, patience);
  if (!file_) {
    Fail(ErrorKind::kIo,
         "another writer has held the lock {} for {} ms (hoodie.write.lock.wait_time_ms); if "
         "that was a Spark job which has died, delete the file",
         path, patience.count());
  }
}

LockScope::LockScope(const TableState& table, const TableLock* held)
    : lock_(held != nullptr ? held : &own_.emplace(table.environment, table.base_path)) {}

TableState ReloadTable(const TableState& table, const TableLock& /*lock*/) {
  TableState current = table;
  if (table.is_published) {
    current.config = RequireTableConfig(table.storage(), table.base_path);
    current.options = Overlay(current.config.properties, table.environment.settings);
  }
  current.timeline =
      Timeline(table.environment.storage, table.base_path, current.config,
               table.storage().List(JoinPath(table.base_path, current.config.timeline_folder)));
  return current;
}

}  // namespace lakelet::hudi
