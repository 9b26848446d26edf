#include "paimon/alter/type_change.h"

#include <algorithm>
#include <array>
#include <map>

#include <arrow/type.h>

#include "base/error.h"
#include "paimon/meta/history.h"
#include "paimon/meta/types.h"

namespace lakelet::paimon {
namespace {

enum class Family : uint8_t { kBoolean, kInteger, kFraction, kText, kBytes, kDate, kTimestamp };

/// Narrower types come first in each family.
constexpr auto kRoots =
    std::to_array<std::pair<std::string_view, Family>>({{"BOOLEAN", Family::kBoolean},
                                                        {"TINYINT", Family::kInteger},
                                                        {"SMALLINT", Family::kInteger},
                                                        {"INT", Family::kInteger},
                                                        {"BIGINT", Family::kInteger},
                                                        {"DECIMAL", Family::kFraction},
                                                        {"FLOAT", Family::kFraction},
                                                        {"DOUBLE", Family::kFraction},
                                                        {"CHAR", Family::kText},
                                                        {"VARCHAR", Family::kText},
                                                        {"STRING", Family::kText},
                                                        {"BINARY", Family::kBytes},
                                                        {"VARBINARY", Family::kBytes},
                                                        {"BYTES", Family::kBytes},
                                                        {"DATE", Family::kDate},
                                                        {"TIMESTAMP", Family::kTimestamp}});

bool IsNumber(Family family) { return family == Family::kInteger || family == Family::kFraction; }

bool HasCast(Family from, Family to) {
  if (from == to || from == Family::kText || to == Family::kText) return true;
  if (IsNumber(to)) return IsNumber(from) || from == Family::kBoolean;
  if (to == Family::kBoolean) return from == Family::kInteger;
  return (from == Family::kDate && to == Family::kTimestamp) ||
         (from == Family::kTimestamp && to == Family::kDate);
}

/// The fields of primitive types, by the ids, or else the names, on the way to them.
void CollectLeaves(const arrow::FieldVector& fields, const std::string& path,
                   std::map<std::string, FieldPtr>& leaves) {
  for (const FieldPtr& field : fields) {
    const std::string inner =
        path + "." + FieldProperty(*field, kFieldIdKey).value_or(field->name());
    if (field->type()->num_fields() == 0) leaves[inner] = field;
    CollectLeaves(field->type()->fields(), inner, leaves);
  }
}

std::map<std::string, FieldPtr> Leaves(const TableSchema& schema) {
  std::map<std::string, FieldPtr> leaves;
  CollectLeaves(schema.columns->fields(), "", leaves);
  return leaves;
}

}  // namespace

bool MayChangeType(const arrow::Field& from, const arrow::Field& to, const Options& options) {
  const auto find = [](const arrow::Field& field) {
    return std::ranges::find(kRoots, TypeRoot(field), [](const auto& root) { return root.first; });
  };
  const auto* source = find(from);
  const auto* target = find(to);
  if (source == kRoots.end() || target == kRoots.end()) return false;
  if (!GetBoolOption(options, "disable-explicit-type-casting", false))
    return HasCast(source->second, target->second);
  return (source->second == target->second ||
          (IsNumber(source->second) && IsNumber(target->second))) &&
         (source < target || (source == target && TypeLength(from) <= TypeLength(to)));
}

void CheckEarlierTypes(const TableState& table, const TableSchema& next) {
  const auto before = Leaves(table.schema);
  auto changed = Leaves(next);
  std::erase_if(changed, [&](const auto& leaf) {
    return !before.contains(leaf.first) ||
           TypeRoot(*before.at(leaf.first)) == TypeRoot(*leaf.second);
  });
  if (changed.empty()) return;
  for (const int64_t id : SchemaIds(table)) {
    for (const auto& [path, old] : Leaves(*LoadSchema(table, id))) {
      const auto now = changed.find(path);
      if (now == changed.end() || MayChangeType(*old, *now->second, {})) continue;
      Fail(ErrorKind::kInvalid,
           "cannot change column {} of the table at {} to {}: older files may hold it as {}",
           now->second->name(), table.location, SqlTypeName(*now->second), SqlTypeName(*old));
    }
  }
}

}  // namespace lakelet::paimon
