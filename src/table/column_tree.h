#pragma once

// What ALTER TABLE does to a table's columns in every format.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <arrow/type.h>

#include "base/error.h"
#include "base/text.h"
#include "table/table_change.h"

namespace lakelet {

inline std::string Dotted(const ColumnPath& path) { return Join(path, "."); }
inline ColumnPath ParentOf(const ColumnPath& path) { return {path.begin(), path.end() - 1}; }

/// Edits a row's fields by path. Names match in their exact spelling, or else in any letter case.
/// Each call throws Error, naming the column and the table, for a change that makes no sense.
///
/// A Node has a `name` and `children`: a struct's fields, an array's `element`, or a map's `key`
/// and `value`. IsOpen() says whether users may name those, and IsStruct() whether they are fields.
template <typename Node>
class ColumnTree {
 public:
  /// Borrows the row.
  ColumnTree(Node& row, std::string table) : row_(&row), table_(std::move(table)) {}

  Node& Find(const ColumnPath& path) {
    Node* node = row_;
    for (const std::string& name : path) {
      node = node->IsOpen() ? Child(node->children, name) : nullptr;
      if (node == nullptr)
        Fail(ErrorKind::kInvalid, "table {} has no column {}", table_, Dotted(path));
    }
    return *node;
  }

  /// The fields of the struct, or the row, at this path.
  std::vector<Node>& FieldsOf(const ColumnPath& path) {
    Node& node = Find(path);
    if (!node.IsStruct())
      Fail(ErrorKind::kInvalid, "column {} of {} is not a struct", Dotted(path), table_);
    return node.children;
  }

  /// `node` is the change's field. Without a position it comes last.
  void Add(const AddColumn& change, Node node) {
    CheckNameIsFree(change.parent, node.name, nullptr);
    if (!change.field->nullable()) {
      Fail(ErrorKind::kInvalid,
           "the new column {} cannot be NOT NULL: the rows of {} have no value for it", node.name,
           table_);
    }
    Insert(change.parent, std::move(node), change.position);
  }

  Node Remove(const ColumnPath& path) {
    Node& node = Find(path);
    std::vector<Node>& fields = FieldsOf(ParentOf(path));
    if (fields.size() == 1) {
      Fail(ErrorKind::kInvalid, "{} is the only field of {}", Dotted(path),
           path.size() > 1 ? Dotted(ParentOf(path)) : table_);
    }
    const auto position = fields.begin() + (&node - fields.data());
    Node removed = std::move(node);
    fields.erase(position);
    return removed;
  }

  void Rename(const RenameColumn& change) {
    Node& node = Find(change.column);
    CheckNameIsFree(ParentOf(change.column), change.new_name, &node);
    node.name = change.new_name;
  }

  void Move(const ColumnPath& path, const ColumnPosition& position) {
    Insert(ParentOf(path), Remove(path), position);
  }

 private:
  static Node* Child(std::vector<Node>& children, std::string_view name) {
    auto found = std::ranges::find(children, name, &Node::name);
    if (found == children.end()) {
      found = std::ranges::find_if(
          children, [&](const Node& child) { return EqualsIgnoreCase(child.name, name); });
    }
    return found == children.end() ? nullptr : &*found;
  }

  void CheckNameIsFree(ColumnPath parent, const std::string& name, const Node* own) {
    const Node* other = Child(FieldsOf(parent), name);
    if (other == nullptr || other == own) return;
    parent.push_back(name);
    Fail(ErrorKind::kAlreadyExists, "column {} already exists in {}", Dotted(parent), table_);
  }

  void Insert(ColumnPath parent, Node node, const std::optional<ColumnPosition>& position) {
    std::vector<Node>& fields = FieldsOf(parent);
    auto place = position ? fields.begin() : fields.end();
    if (position && !position->after.empty()) {
      parent.push_back(position->after);
      place += &Find(parent) - fields.data() + 1;
    }
    fields.insert(place, std::move(node));
  }

  Node* row_;
  std::string table_;
};

}  // namespace lakelet
