#include "hudi/schema/alter_columns.h"

#include <algorithm>

#include <arrow/type.h>

#include "base/error.h"
#include "base/text.h"
#include "hudi/schema/meta_columns.h"
#include "hudi/schema/type_change.h"

namespace lakelet::hudi {
namespace {

std::string Dotted(const ColumnPath& path) { return Join(path, "."); }

ColumnPath ParentOf(const ColumnPath& path) { return {path.begin(), path.end() - 1}; }

/// The exact spelling, or else any letter case.
auto FindChild(std::vector<SchemaNode>& children, std::string_view name) {
  const auto exact = std::ranges::find(children, name, &SchemaNode::name);
  if (exact != children.end()) return exact;
  return std::ranges::find_if(children,
                              [&](const SchemaNode& c) { return EqualsIgnoreCase(c.name, name); });
}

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
  SchemaNode* node = &row_;
  for (const std::string& name : path) {
    const auto child = FindChild(node->children, name);
    if (child == node->children.end() || !node->IsOpen()) {
      Fail(ErrorKind::kInvalid, "table {} has no column {}", config_.name, Dotted(path));
    }
    if (node == &row_ && IsMetaColumn(name)) {
      Fail(ErrorKind::kInvalid, "column {} is Hudi's own and cannot be changed", name);
    }
    node = &*child;
  }
  return *node;
}

ColumnEditor::Fields& ColumnEditor::FieldsOf(const ColumnPath& path) {
  SchemaNode& node = Find(path);
  if (node.type.kind != avro::Kind::kRecord || !node.IsOpen()) {
    Fail(ErrorKind::kInvalid, "column {} of {} is not a struct", Dotted(path), config_.name);
  }
  return node.children;
}

void ColumnEditor::CheckNameIsFree(const ColumnPath& parent, const std::string& name,
                                   const SchemaNode* own) {
  CheckFieldName(name);
  Fields& fields = FieldsOf(parent);
  const auto other = FindChild(fields, name);
  const bool reserved =
      parent.empty() && (IsMetaColumn(name) || IsListed(config_.partition_fields, name));
  if (reserved || (other != fields.end() && &*other != own)) {
    Fail(ErrorKind::kAlreadyExists, "column {}{}{} already exists in {}", Dotted(parent),
         parent.empty() ? "" : ".", name, config_.name);
  }
}

void ColumnEditor::Insert(const ColumnPath& parent, SchemaNode field,
                          const std::optional<ColumnPosition>& position) {
  Fields& fields = FieldsOf(parent);
  auto place = fields.end();
  if (!position) {
    while (parent.empty() && IsListed(config_.partition_fields, std::prev(place)->name)) --place;
  } else if (position->after.empty()) {
    place = parent.empty() ? std::ranges::find_if_not(fields, IsMetaColumn, &SchemaNode::name)
                           : fields.begin();
  } else {
    ColumnPath sibling = parent;
    sibling.push_back(position->after);
    place = fields.begin() + (&Find(sibling) - fields.data()) + 1;
  }
  fields.insert(place, std::move(field));
}

SchemaNode ColumnEditor::Remove(const ColumnPath& path) {
  SchemaNode& node = Find(path);
  Fields& fields = FieldsOf(ParentOf(path));
  const auto is_other = [&](const SchemaNode& field) {
    return &field != &node &&
           (path.size() > 1 ||
            !(IsMetaColumn(field.name) || IsListed(config_.partition_fields, field.name)));
  };
  if (std::ranges::none_of(fields, is_other)) {
    Fail(ErrorKind::kInvalid, "{} is the only {} of {}", Dotted(path),
         path.size() > 1 ? "field" : "data column",
         path.size() > 1 ? Dotted(ParentOf(path)) : config_.name);
  }
  SchemaNode removed = std::move(node);
  fields.erase(fields.begin() + (&node - fields.data()));
  return removed;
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
  CheckNameIsFree(change.parent, change.field->name(), nullptr);
  if (!change.field->nullable()) {
    Fail(ErrorKind::kInvalid,
         "the new column {} cannot be NOT NULL: the rows of {} have no value for it",
         change.field->name(), config_.name);
  }
  Insert(change.parent, TreeFromArrow(*change.field), change.position);
}

void ColumnEditor::operator()(const DropColumn& change) {
  CheckNotPinned(change.column, "drop");
  Remove(change.column);
  RequireIds(change.column, "drop");
}

void ColumnEditor::operator()(const RenameColumn& change) {
  CheckNotPinned(change.column, "rename");
  SchemaNode& node = Find(change.column);
  CheckNameIsFree(ParentOf(change.column), change.new_name, &node);
  RequireIds(change.column, "rename");
  node.name = change.new_name;
}

void ColumnEditor::operator()(const AlterColumn& change) {
  if (change.type) ChangeType(change.column, *change.type);
  SchemaNode& node = Find(change.column);
  if (change.comment) {
    (void)FieldsOf(ParentOf(change.column));  // Only a struct's fields have comments.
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
    Insert(ParentOf(change.column), Remove(change.column), change.position);
  }
}

}  // namespace lakelet::hudi
