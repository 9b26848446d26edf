#pragma once

#include <string>
#include <vector>

#include "hudi/schema/schema_tree.h"
#include "hudi/table_config.h"
#include "table/column_tree.h"

namespace lakelet::hudi {

/// Applies ALTER TABLE's column clauses to a table's row, which has its meta columns. New fields
/// get no id. Each call throws Error, naming the column, for a change that Hudi does not allow.
class ColumnEditor {
 public:
  /// Borrows both. Without `may_need_ids`, it refuses what a reader that matches columns by name
  /// would get wrong.
  ColumnEditor(const TableConfig& config, SchemaNode& row, bool may_need_ids)
      : config_(config), row_(row), tree_(row, config.name), may_need_ids_(may_need_ids) {}

  void operator()(const AddColumn& change);
  void operator()(const DropColumn& change);
  void operator()(const RenameColumn& change);
  void operator()(const AlterColumn& change);

  /// Whether stored values must be converted after the changes so far.
  [[nodiscard]] bool converts_values() const { return converts_values_; }

 private:
  SchemaNode& Find(const ColumnPath& path);
  void CheckNewName(const ColumnPath& parent, const std::string& name) const;
  /// Keeps the meta columns first and the partition columns last.
  std::optional<ColumnPosition> Place(const ColumnPath& parent,
                                      const std::optional<ColumnPosition>& position);
  void ChangeType(const ColumnPath& path, const arrow::Field& wanted);
  void CheckNotPinned(const ColumnPath& path, std::string_view verb) const;
  void RequireIds(const ColumnPath& path, std::string_view verb) const;

  const TableConfig& config_;
  SchemaNode& row_;
  ColumnTree<SchemaNode> tree_;
  bool may_need_ids_;
  bool converts_values_ = false;
};

}  // namespace lakelet::hudi
