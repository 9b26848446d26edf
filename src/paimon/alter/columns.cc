#include "paimon/alter/columns.h"

#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "paimon/alter/properties.h"
#include "paimon/alter/type_change.h"
#include "paimon/meta/types.h"
#include "table/column_tree.h"

namespace lakelet::paimon {
namespace {

using arrow::Type;

/// A field whose name and inner fields are held beside it, to be edited.
struct Node {
  std::string name;
  FieldPtr field;
  std::vector<Node> children;

  [[nodiscard]] bool IsOpen() const {
    return arrow::is_nested(field->type()->id()) && !IsVariant(*field);
  }
  [[nodiscard]] bool IsStruct() const { return IsOpen() && field->type()->id() == Type::STRUCT; }
};

Node ToNode(const FieldPtr& field) {
  Node node{.name = field->name(), .field = field};
  const TypePtr& type = field->type();
  for (const FieldPtr& inner : (type->id() == Type::MAP ? type->field(0)->type() : type)->fields())
    node.children.push_back(ToNode(inner));
  return node;
}

FieldPtr ToField(const Node& node) {
  arrow::FieldVector inner;
  for (const Node& child : node.children) inner.push_back(ToField(child));
  TypePtr type = node.field->type();
  if (type->id() == Type::STRUCT) type = arrow::struct_(inner);
  if (type->id() == Type::LIST) type = arrow::list(inner[0]);
  if (type->id() == Type::MAP) type = std::make_shared<arrow::MapType>(inner[0], inner[1]);
  return node.field->WithName(node.name)->WithType(type);
}

/// `wanted`'s type, with all else that `field` has.
FieldPtr Retyped(const arrow::Field& field, const arrow::Field& wanted) {
  FieldPtr result = wanted.WithName(field.name())->WithNullable(field.nullable());
  for (const std::string_view key : {kFieldIdKey, kCommentKey, kDefaultValueKey}) {
    if (auto value = FieldProperty(field, key))
      result = WithFieldProperty(result, key, *std::move(value));
  }
  return result;
}

class Editor {
 public:
  Editor(const std::string& table, TableSchema& schema)
      : schema_(&schema),
        table_(table),
        row_(ToNode(arrow::field("", arrow::struct_(schema.columns->fields())))),
        tree_(row_, table) {}

  [[nodiscard]] SchemaPtr columns() const { return arrow::schema(ToField(row_)->type()->fields()); }

  void operator()(AddColumn change) {
    if (!change.position && change.parent.empty() &&
        GetBoolOption(schema_->options, "add-column-before-partition", false)) {
      change.position.emplace();
      for (const Node& column : row_.children) {
        if (std::ranges::count(schema_->partition_keys, column.name) > 0) break;
        change.position->after = column.name;
      }
    }
    CheckOutsideMapKeys(change.parent);
    tree_.Add(change, ToNode(AssignIds(change.field, schema_->highest_field_id)));
  }

  void operator()(const DropColumn& change) {
    CheckNotPinned(change.column, "drop");
    CheckOutsideMapKeys(change.column);
    tree_.Remove(change.column);
  }

  void operator()(const RenameColumn& change) {
    CheckNotIn(schema_->partition_keys, "a partition column", change.column, "rename");
    CheckOutsideMapKeys(change.column);
    const std::string old_name = tree_.Find(change.column).name;
    tree_.Rename(change);
    if (change.column.size() > 1) return;
    std::ranges::replace(schema_->primary_keys, old_name, change.new_name);
    schema_->options = WithColumnRenamed(schema_->options, old_name, change.new_name);
  }

  void operator()(const AlterColumn& change) {
    CheckOutsideMapKeys(change.column);
    Node& node = tree_.Find(change.column);
    if (change.type && SqlTypeName(*ToField(node)) != SqlTypeName(*change.type)) {
      CheckNotPinned(change.column, "change the type of");
      if (!MayChangeType(*node.field, *change.type, schema_->options)) {
        Fail(ErrorKind::kInvalid, "cannot change the type of column {} of {} from {} to {}",
             Dotted(change.column), table_, SqlTypeName(*ToField(node)), SqlTypeName(*change.type));
      }
      node.field = Retyped(*node.field, *change.type);
    }
    if (change.comment) {
      tree_.FieldsOf(ParentOf(change.column));  // Only a struct's fields have comments.
      node.field = WithFieldProperty(node.field, kCommentKey, *change.comment);
    }
    if (change.nullable == true)
      CheckNotIn(schema_->primary_keys, "in the primary key", change.column, "allow null in");
    if (change.nullable == false && node.field->nullable() &&
        GetBoolOption(schema_->options, "alter-column-null-to-not-null.disabled", true)) {
      Fail(ErrorKind::kInvalid,
           "column {} of {} cannot become NOT NULL unless 'alter-column-null-to-not-null.disabled' "
           "is false",
           Dotted(change.column), table_);
    }
    if (change.nullable) node.field = node.field->WithNullable(*change.nullable);
    if (change.position) tree_.Move(change.column, *change.position);
  }

  void operator()(const ChangeProperties& /*change*/) {}
  /// A table's name is that of its folder.
  void operator()(const RenameTable& /*change*/) {}

 private:
  void CheckNotIn(const std::vector<std::string>& names, std::string_view role,
                  const ColumnPath& path, std::string_view verb) {
    if (path.size() == 1 && std::ranges::count(names, tree_.Find(path).name) > 0) {
      Fail(ErrorKind::kInvalid, "cannot {} column {} of {}: it is {}", verb, Dotted(path), table_,
           role);
    }
  }

  /// Stored hashes, folder names and sort orders depend on these columns.
  void CheckNotPinned(const ColumnPath& path, std::string_view verb) {
    CheckNotIn(schema_->partition_keys, "a partition column", path, verb);
    CheckNotIn(schema_->primary_keys, "in the primary key", path, verb);
    CheckNotIn(SplitList(GetOption(schema_->options, "bucket-key")), "in the bucket key", path,
               verb);
  }

  void CheckOutsideMapKeys(const ColumnPath& path) {
    for (ColumnPath part = path; !part.empty(); part.pop_back()) {
      if (tree_.Find(part).name == "key" &&
          tree_.Find(ParentOf(part)).field->type()->id() == Type::MAP) {
        Fail(ErrorKind::kInvalid, "cannot change {} of {}: a map's keys stay as they are",
             Dotted(path), table_);
      }
    }
  }

  TableSchema* schema_;
  std::string table_;
  Node row_;
  ColumnTree<Node> tree_;
};

}  // namespace

void ChangeColumns(const TableChange& change, const std::string& table, TableSchema& schema) {
  Editor editor(table, schema);
  std::visit(editor, change);
  schema.columns = editor.columns();
}

}  // namespace lakelet::paimon
