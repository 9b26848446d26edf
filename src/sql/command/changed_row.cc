#include "sql/command/changed_row.h"

#include <algorithm>

#include <arrow/type.h>
#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "sql/bridge/scan.h"
#include "sql/command/context.h"
#include "sql/command/sql_text.h"
#include "sql/dialect/lexer.h"

namespace lakelet::sql {
namespace {

Name SplitPath(std::string_view dotted) {
  const auto parts = SplitText(dotted, '.');
  return {parts.begin(), parts.end()};
}

bool StartsWith(const Name& path, const Name& prefix) {
  return prefix.size() <= path.size() &&
         std::equal(prefix.begin(), prefix.end(), path.begin(), EqualsIgnoreCase);
}

/// Whether one of the dotted paths is this column or lies inside it.
bool Uses(const std::vector<std::string>& paths, const std::string& column) {
  return std::ranges::any_of(
      paths, [&](const std::string& path) { return StartsWith(SplitPath(path), {column}); });
}

}  // namespace

std::vector<std::string> ChangedRow::Columns() const {
  std::vector<std::string> columns = values;
  columns.push_back(std::to_string(static_cast<int>(change)));
  return columns;
}

std::string RowLowering::From() const {
  // Without an alias, columns may be qualified with the database too.
  const std::string name = JoinNames(target_.name, ".");
  const bool is_plain = target_.alias == target_.name.back() && !IsPathName(target_.name);
  return is_plain ? name : name + " AS " + Backticked(target_.alias);
}

std::string RowLowering::Current(const Name& path) const {
  return Backticked(target_.alias) + "." + JoinNames(path, ".");
}

std::string RowLowering::Address() const { return Current({std::string(kRowAddressColumn)}); }

std::vector<Assignment> RowLowering::Unqualified(std::vector<Assignment> assignments) const {
  for (Assignment& assignment : assignments) {
    Name& path = assignment.column;
    if (path.size() > 1 && EqualsIgnoreCase(path[0], target_.alias) &&
        (FindField(table_.schema->fields(), path[1]) ||
         !FindField(table_.schema->fields(), path[0]))) {
      path.erase(path.begin());
    }
    path[0] = table_.schema->field(RequireColumn(table_, path[0]))->name();
  }
  return assignments;
}

std::string RowLowering::Assigned(const arrow::Field& field, const Name& path,
                                  const std::vector<Assignment>& assignments) const {
  std::vector<Assignment> within;
  std::ranges::copy_if(assignments, std::back_inserter(within),
                       [&](const Assignment& item) { return StartsWith(item.column, path); });
  if (within.empty()) return Current(path);
  for (const Assignment& assignment : within) {
    if (assignment.column.size() > path.size()) {
      const std::string& member = assignment.column[path.size()];
      if (field.type()->id() != arrow::Type::STRUCT || !FindField(field.type()->fields(), member)) {
        Fail(ErrorKind::kInvalid, "column {} has no field {} to write", Join(path, "."), member);
      }
    } else if (within.size() > 1) {
      Fail(ErrorKind::kInvalid, "{} is assigned twice", Join(path, "."));
    } else {
      return Stored(assignment.value, *field.WithName(Join(path, ".")));
    }
  }
  std::vector<std::string> members;
  for (const FieldPtr& member : field.type()->fields()) {
    Name member_path = path;
    member_path.push_back(member->name());
    members.push_back(QuoteString(member->name()) + ", " + Assigned(*member, member_path, within));
  }
  return Stored("named_struct(" + Join(members, ", ") + ")", field);
}

ChangedRow RowLowering::Inserted(const std::vector<Assignment>& assignments) const {
  ChangedRow row{std::vector<std::string>(table_.schema->num_fields())};
  for (const Assignment& assignment : Unqualified(assignments)) {
    const int column = RequireColumn(table_, assignment.column[0]);
    if (assignment.column.size() > 1 || !row.values[column].empty()) {
      Fail(ErrorKind::kInvalid, "INSERT must give the column {} once and whole",
           assignment.column[0]);
    }
    row.values[column] = assignment.value;
  }
  for (int column = 0; column < std::ssize(row.values); ++column) {
    std::string& value = row.values[column];
    value = Stored(value.empty() ? "NULL" : value, *table_.schema->field(column));
  }
  return row;
}

ChangedRow RowLowering::Deleted() const {
  ChangedRow row{.change = Change::kDelete};
  for (const FieldPtr& field : table_.schema->fields()) {
    const std::string& name = field->name();
    const bool needed = Uses(table_.key_columns, name) || Uses(table_.ordering_columns, name) ||
                        Uses(table_.partition_columns, name);
    row.values.push_back(needed ? Current({name}) : Stored("NULL", *field));
  }
  return row;
}

ChangedRow RowLowering::Updated(const std::vector<Assignment>& assignments) const {
  const std::vector<Assignment> unqualified = Unqualified(assignments);
  ChangedRow row{.change = Change::kUpdate};
  for (const FieldPtr& field : table_.schema->fields()) {
    row.values.push_back(Assigned(*field, {field->name()}, unqualified));
  }
  for (const std::string& key : table_.key_columns) {
    if (!FirstAssigned(assignments, {key}, true)) continue;
    const Name path = SplitPath(key);
    std::string& value = row.values[RequireColumn(table_, path[0])];
    const std::string inside =
        path.size() > 1 ? "." + JoinNames(std::span(path).subspan(1), ".") : "";
    value = fmt::format(
        "CASE WHEN ({0}){1} <=> {2} THEN {0} ELSE raise_error({3}) END", value, inside,
        Current(path),
        QuoteString(fmt::format("cannot update the key column {} of table {}", key, table_.name)));
  }
  return row;
}

std::optional<std::string> RowLowering::FirstAssigned(const std::vector<Assignment>& assignments,
                                                      const std::vector<std::string>& columns,
                                                      bool count_enclosing) const {
  for (const Assignment& assignment : Unqualified(assignments)) {
    for (const std::string& column : columns) {
      const Name path = SplitPath(column);
      if (StartsWith(assignment.column, path) ||
          (count_enclosing && StartsWith(path, assignment.column))) {
        return column;
      }
    }
  }
  return std::nullopt;
}

}  // namespace lakelet::sql
