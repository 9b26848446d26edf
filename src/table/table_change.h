#pragma once

// The clauses of ALTER TABLE.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/options.h"
#include "base/schema.h"

namespace lakelet {

/// A column, then the names of the fields inside it. `element`, `key` and `value` step into
/// arrays and maps.
using ColumnPath = std::vector<std::string>;

/// FIRST when `after` is empty.
struct ColumnPosition {
  std::string after;
};

struct AddColumn {
  ColumnPath parent;  ///< Empty for a top-level column.
  FieldPtr field;
  std::optional<ColumnPosition> position;
};

struct DropColumn {
  ColumnPath column;
};

struct RenameColumn {
  ColumnPath column;
  std::string new_name;
};

/// Changes the parts that are set.
struct AlterColumn {
  ColumnPath column;
  FieldPtr type;  ///< Only its type and declared type count.
  std::optional<std::string> comment;
  std::optional<bool> nullable;
  std::optional<ColumnPosition> position;
};

struct ChangeProperties {
  Options set;  ///< `comment` is the table's comment.
  std::vector<std::string> unset;
};

/// Changes the name that the table records. The catalog moves its own entry.
struct RenameTable {
  std::string database;
  std::string name;
};

using TableChange =
    std::variant<AddColumn, DropColumn, RenameColumn, AlterColumn, ChangeProperties, RenameTable>;

}  // namespace lakelet
