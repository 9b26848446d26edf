#pragma once

// Between TBLPROPERTIES and the entries of hoodie.properties.

#include <optional>
#include <string>
#include <string_view>

#include "base/options.h"
#include "hudi/table_config.h"

namespace lakelet::hudi {

/// Present in the tables that Lakelet created.
inline constexpr std::string_view kCreatedKey = "lakelet.created";
inline constexpr std::string_view kTableCommentKey = "lakelet.comment";

// The one name that each property with several goes by.
inline constexpr std::string_view kTypeProperty = "type";
inline constexpr std::string_view kKeyProperty = "primaryKey";
inline constexpr std::string_view kOrderingProperty = "preCombineField";
inline constexpr std::string_view kPayloadProperty = "payloadClass";
inline constexpr std::string_view kMergeModeProperty = "recordMergeMode";
inline constexpr std::string_view kVersionProperty = "hoodie.write.table.version";

enum class PropertyRole : uint8_t {
  /// Hudi's own bookkeeping, such as the checksum.
  kInternal,
  /// Has several names, and is stored under the one that the table version asks for.
  kTranslated,
  /// Decides how rows are stored, so it is settled when the table is created.
  kLayout,
  /// Decides where rows go, but Java may have left it unrecorded; then it can be added later.
  kPlacement,
  kFree,
};

/// `primaryKey` for `PRIMARYKEY` or `hoodie.table.recordkey.fields`. Other names stay as they are.
std::string CanonicalName(std::string_view name);

/// Throws Error (kInvalid) if two names of one property come with different values.
Options CanonicalProperties(const Options& properties);

/// Of a canonical name.
PropertyRole RoleOf(std::string_view name);

/// In capitals, where the value names a constant of a Java enum.
std::string NormalValue(std::string_view name, std::string_view value);

/// The entry of hoodie.properties that holds a property which is not kInternal or kTranslated.
std::string StoredName(std::string_view name);

/// The TBLPROPERTIES that would create a table like this one, under canonical names.
Options UserProperties(const TableConfig& config);

/// The merge mode that a payload class amounts to, if it is one without logic of its own.
std::optional<MergeMode> PlainPayloadMode(std::string_view payload_class);

/// `EVENT_TIME_ORDERING`.
std::string_view MergeModeName(MergeMode mode);

}  // namespace lakelet::hudi
