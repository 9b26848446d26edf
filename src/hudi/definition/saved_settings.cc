#include "hudi/definition/saved_settings.h"

#include "hudi/commit/table_lock.h"
#include "hudi/definition/properties.h"
#include "hudi/java_properties.h"

namespace lakelet::hudi {
namespace {

std::string SavedPath(const TableState& table) { return table.MetaPath(".lakelet_settings"); }

bool IsSetting(const std::string& name) {
  const PropertyRole role = RoleOf(CanonicalName(name));
  return name.starts_with("lakelet.") || role == PropertyRole::kFree ||
         role == PropertyRole::kPlacement;
}

}  // namespace

Options SaveSettings(const TableState& table, Options properties) {
  const std::string path = SavedPath(table);
  if (properties.emplace(kSettingsSavedKey, "true").second) {
    const std::string saved = ReadFileIfExists(table.storage(), path).value_or("");
    properties.merge(ParseJavaProperties(saved, path));
  }
  Options settings = properties;
  std::erase_if(settings, [](const auto& entry) { return !IsSetting(entry.first); });
  table.storage().Put(path, FormatJavaProperties(settings), Durability::kPowerLoss);
  return properties;
}

bool RestoreSettings(const TableState& table) {
  if (table.config.properties.contains(kSettingsSavedKey) ||
      !table.storage().Stat(SavedPath(table))) {
    return false;
  }
  const TableLock lock(table.environment, table.base_path);
  WriteTableConfig(table.storage(), table.base_path,
                   SaveSettings(table, ReloadTable(table, lock).config.properties));
  return true;
}

}  // namespace lakelet::hudi
