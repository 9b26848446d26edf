#include "hudi/schema/alter_columns.h"

#include <algorithm>

#include <arrow/type.h>

#include "base/error.h"
#include "base/text.h"
#include "hudi/schema/meta_columns.h"
#include "hudi/schema/type_change.h"

namespace lakelet::hudi {
namespace {

bool IsListed(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::any_of(names,
                             [&](const std::string& n) { return EqualsIgnoreCase(n, name); });
}

FieldPtr ToField(const SchemaNode& node) {
  return TreeToArrow({.nullable = false,
                      .type = avro::Schema{.kind = avro::Kind::kRecord},
                      .children = {node}})
      ->field(0);
}

}  // namespace

SchemaNode& ColumnEditor::Find(const ColumnPath& path) {
  SchemaNode& node = tree_.Find(path);
  if (!path.empty() && IsMetaColumn(path.front())) {
    Fail(ErrorKind::kInvalid, "column {} is Hudi's own and cannot be changed", path.front());
  }
  return node;
}

void ColumnEditor::CheckNewName(const ColumnPath& parent, const std::string& name) const {
  CheckFieldName(name);
  if (parent.empty() && (IsMetaColumn(name) || IsListed(config_.partition_fields, name))) {
    Fail(ErrorKind::kAlreadyExists, "column {} already exists in {}", name, config_.name);
  }
}

std::optional<ColumnPosition> ColumnEditor::Place(const ColumnPath& parent,
                                                  const std::optional<ColumnPosition>& position) {
  if (!parent.empty()) return position;
  if (position && !position->after.empty()) return ColumnPosition{Find({position->after}).name};
  ColumnPosition place;
  for (const SchemaNode& column : row_.children) {
    if (position ? IsMetaColumn(column.name) : !IsListed(config_.partition_fields, column.name))
      place.after = column.name;
  }
  return place;
}

void ColumnEditor::CheckNotPinned(const ColumnPath& path, std::string_view verb) const {
  const std::string prefix = ToLower(Dotted(path)) + ".";
  for (const auto& [names, role] : {std::pair(&config_.key_fields, "primary key"),
                                    std::pair(&config_.ordering_fields, "ordering field"),
                                    std::pair(&config_.partition_fields, "partition column")}) {
    for (const std::string& name : *names) {
      if (!(ToLower(name) + ".").starts_with(prefix)) continue;
      Fail(ErrorKind::kInvalid, "cannot {} column {}: {} is a {} of {}", verb, Dotted(path), name,
           role, config_.name);
    }
  }
}

void ColumnEditor::RequireIds(const ColumnPath& path, std::string_view verb) const {
  if (may_need_ids_) return;
  Fail(ErrorKind::kInvalid,
       "to {} column {}, first SET hoodie.schema.evolution.enable=true. Other readers of {} must "
       "then set hoodie.schema.on.read.enable=true",
       verb, Dotted(path), config_.name);
}

void ColumnEditor::ChangeType(const ColumnPath& path, const arrow::Field& wanted) {
  constexpr std::string_view kVerb = "change the type of";
  SchemaNode& node = Find(path);
  SchemaNode changed = TreeFromArrow(*wanted.WithName(node.name));
  const FieldPtr from = ToField(node);
  const FieldPtr to = ToField(changed);
  if (SqlTypeName(*from) == SqlTypeName(*to)) return;
  const TypeChange kind = ClassifyTypeChange(*from, *to);
  if (kind != TypeChange::kRelabel) CheckNotPinned(path, kVerb);
  if (kind == TypeChange::kRefused ||
      (Find(ParentOf(path)).type.kind == avro::Kind::kMap && node.name == "key")) {
    Fail(ErrorKind::kInvalid, "cannot {} column {} from {} to {}", kVerb, Dotted(path),
         SqlTypeName(*from), SqlTypeName(*to));
  }
  if (kind == TypeChange::kNeedsHistory) RequireIds(path, kVerb);
  node.properties.erase(std::string(kDeclaredTypeKey));
  node.properties.merge(changed.properties);
  if (kind == TypeChange::kRelabel) return;
  converts_values_ = true;
  node.type = std::move(changed.type);
  node.default_json.reset();
}

void ColumnEditor::operator()(const AddColumn& change) {
  CheckNewName(change.parent, change.field->name());
  tree_.Add({change.parent, change.field, Place(change.parent, change.position)},
            TreeFromArrow(*change.field));
}

void ColumnEditor::operator()(const DropColumn& change) {
  CheckNotPinned(change.column, "drop");
  Find(change.column);
  tree_.Remove(change.column);
  if (std::ranges::all_of(row_.children, [&](const SchemaNode& column) {
        return IsMetaColumn(column.name) || IsListed(config_.partition_fields, column.name);
      })) {
    Fail(ErrorKind::kInvalid, "{} is the only data column of {}", Dotted(change.column),
         config_.name);
  }
  RequireIds(change.column, "drop");
}

void ColumnEditor::operator()(const RenameColumn& change) {
  CheckNotPinned(change.column, "rename");
  Find(change.column);
  CheckNewName(ParentOf(change.column), change.new_name);
  tree_.Rename(change);
  RequireIds(change.column, "rename");
}

void ColumnEditor::operator()(const AlterColumn& change) {
  if (change.type) ChangeType(change.column, *change.type);
  SchemaNode& node = Find(change.column);
  if (change.comment) {
    tree_.FieldsOf(ParentOf(change.column));  // Only a struct's fields have comments.
    node.comment = *change.comment;
  }
  if (change.nullable == false && node.nullable) {
    Fail(ErrorKind::kInvalid, "column {} of {} cannot become NOT NULL", Dotted(change.column),
         config_.name);
  }
  if (change.nullable == true) node.nullable = true;
  if (change.position) {
    if (change.column.size() == 1 && IsListed(config_.partition_fields, node.name)) {
      Fail(ErrorKind::kInvalid, "cannot move column {}: partition columns come last", node.name);
    }
    tree_.Move(change.column,
               Place(ParentOf(change.column), change.position).value_or(ColumnPosition()));
  }
}

}  // namespace lakelet::hudi
