#include "hudi/schema/alter_properties.h"

#include "base/error.h"
#include "base/text.h"
#include "hudi/definition/properties.h"
#include "hudi/definition/settings.h"
#include "hudi/keys/index.h"
#include "hudi/view/file_view.h"

namespace lakelet::hudi {
namespace {

[[noreturn]] void Refuse(const TableState& table, std::string_view name) {
  Fail(ErrorKind::kInvalid, "the property {} of {} cannot be changed once the table exists", name,
       table.config.name);
}

std::string EntryOf(std::string_view name) {
  return name == "comment" ? std::string(kTableCommentKey) : StoredName(name);
}

/// Bucket settings may be added to a table whose files already follow them, or taken off again.
void CheckIndex(const TableState& table, const Options& stored) {
  const auto buckets = ParseIndex(stored, table.config.key_fields).buckets;
  if (!buckets || table.timeline.commits().empty()) return;
  if (EqualsIgnoreCase(GetOption(table.config.properties, kIndexTypeKey), "BUCKET")) {
    const auto before = ParseIndex(table.config.properties, table.config.key_fields).buckets;
    if (before && before->count != buckets->count) Refuse(table, kBucketCountKey);
    if (before && before->hash_fields != buckets->hash_fields) Refuse(table, kHashFieldsKey);
    return;
  }
  std::vector<std::string> file_ids;
  for (const FileSlice& slice : FileView(table).Select().slices) file_ids.push_back(slice.file_id);
  TableState changed = table;
  changed.options = stored;
  (void)LoadIndex(changed, file_ids);
}

}  // namespace

void ChangeStoredProperties(const TableState& table, const ChangeProperties& change,
                            Options& stored) {
  const Options shown = UserProperties(table.config);
  for (const auto& [name, value] : CanonicalProperties(change.set)) {
    const PropertyRole role = RoleOf(name);
    const std::string current = GetOption(shown, name, GetOption(stored, name));
    if (role == PropertyRole::kFree || (role == PropertyRole::kPlacement && current.empty())) {
      CheckSetting(name, value);
      stored[EntryOf(name)] = NormalValue(name, value);
    } else if (!EqualsIgnoreCase(current, value)) {
      Refuse(table, name);
    }
  }
  for (const std::string& name : change.unset) {
    if (RoleOf(CanonicalName(name)) != PropertyRole::kFree) Refuse(table, name);
    stored.erase(name);
    stored.erase(EntryOf(name));
  }
  CheckIndex(table, stored);
}

}  // namespace lakelet::hudi
