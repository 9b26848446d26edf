#include <arrow/type.h>

#include "base/text.h"
#include "sql/dialect/type_parser.h"
#include "sql/statement/clauses.h"

namespace lakelet::sql {
namespace {

template <typename ParseItem>
std::vector<TableChange> ParseChanges(TokenCursor& cursor, const ParseItem& parse_item) {
  const auto parse_change = [&](TokenCursor& item) { return TableChange(parse_item(item)); };
  return cursor.Sees({"("}) ? ParseListInParentheses(cursor, parse_change)
                            : ParseList(cursor, parse_change);
}

std::optional<ColumnPosition> ParsePosition(TokenCursor& cursor) {
  if (cursor.Accept("FIRST")) return ColumnPosition{};
  if (cursor.Accept("AFTER")) return ColumnPosition{cursor.ExpectName()};
  return std::nullopt;
}

AddColumn ParseAddColumn(TokenCursor& cursor) {
  AddColumn add{ParseName(cursor)};
  add.field = ParseFieldDefinition(cursor, add.parent.back());
  add.parent.pop_back();
  add.position = ParsePosition(cursor);
  return add;
}

/// Reads one thing to change about a column, and says whether there was one.
bool ParseColumnAction(TokenCursor& cursor, AlterColumn& alter) {
  if (cursor.Accept("TYPE")) {
    alter.type = ParseType(cursor, alter.column.back());
  } else if (cursor.Accept("COMMENT")) {
    alter.comment = cursor.ExpectString();
  } else if (cursor.Accept({"SET", "NOT", "NULL"})) {
    alter.nullable = false;
  } else if (cursor.Accept({"DROP", "NOT", "NULL"})) {
    alter.nullable = true;
  } else if (auto position = ParsePosition(cursor)) {
    alter.position = std::move(position);
  } else {
    return false;
  }
  return true;
}

/// Spark's `c TYPE t COMMENT ..`, or Hive's `old new t COMMENT ..`.
std::vector<TableChange> ParseAlterColumn(TokenCursor& cursor) {
  AlterColumn alter{ParseName(cursor)};
  std::string new_name = alter.column.back();
  const bool repeats_name = cursor.Peek().Is(new_name) && StartsType(cursor.Peek(1));
  if (repeats_name || !ParseColumnAction(cursor, alter)) {
    if (!StartsType(cursor.Peek(1))) cursor.FailExpecting("TYPE, COMMENT, FIRST or AFTER");
    new_name = cursor.ExpectName();
    alter.type = ParseType(cursor, alter.column.back());
  }
  while (ParseColumnAction(cursor, alter)) {
  }
  std::vector<TableChange> changes = {alter};
  if (!EqualsIgnoreCase(new_name, alter.column.back())) {
    changes.emplace_back(RenameColumn{alter.column, new_name});
  }
  return changes;
}

DropPartitions ParseDropPartitions(TokenCursor& cursor, Name name) {
  DropPartitions drop{std::move(name)};
  do {
    if (!cursor.Sees({"PARTITION"})) cursor.FailExpecting("PARTITION or COLUMN");
    drop.partitions.push_back(ParsePartitionClause(cursor));
  } while (cursor.Accept(","));
  cursor.Accept("PURGE");
  return drop;
}

bool AcceptColumns(TokenCursor& cursor, std::string_view verb) {
  return cursor.Accept({verb, "COLUMNS"}) || cursor.Accept({verb, "COLUMN"});
}

}  // namespace

Statement ParseAlter(TokenCursor& cursor) {
  cursor.Expect("TABLE");
  AlterTable alter{ParseName(cursor)};
  if (cursor.Accept({"RENAME", "TO"})) return MoveTable{alter.name, ParseName(cursor)};
  if (cursor.Accept({"RECOVER", "PARTITIONS"})) return Refresh{alter.name};

  if (AcceptColumns(cursor, "ADD")) {
    alter.changes = ParseChanges(cursor, ParseAddColumn);
  } else if (AcceptColumns(cursor, "DROP")) {
    alter.skip_missing_columns = cursor.Accept({"IF", "EXISTS"});
    alter.changes =
        ParseChanges(cursor, [](TokenCursor& item) { return DropColumn{ParseName(item)}; });
  } else if (cursor.Accept("DROP")) {
    cursor.Accept({"IF", "EXISTS"});
    return ParseDropPartitions(cursor, alter.name);
  } else if (cursor.Accept({"RENAME", "COLUMN"})) {
    Name column = ParseName(cursor);
    cursor.Expect("TO");
    alter.changes = {RenameColumn{std::move(column), cursor.ExpectName()}};
  } else if (cursor.Accept("ALTER") || cursor.Accept("CHANGE")) {
    cursor.Accept("COLUMN");
    alter.changes = ParseAlterColumn(cursor);
  } else if (cursor.Accept({"SET", "TBLPROPERTIES"}) || cursor.Accept({"SET", "SERDEPROPERTIES"})) {
    alter.changes = {ChangeProperties{.set = ParseProperties(cursor)}};
  } else if (cursor.Accept({"UNSET", "TBLPROPERTIES"})) {
    cursor.Accept({"IF", "EXISTS"});
    alter.changes = {ChangeProperties{.unset = ParseListInParentheses(cursor, ParsePropertyKey)}};
  } else {
    cursor.FailExpecting(
        "ADD COLUMNS, RENAME COLUMN, DROP COLUMN, ALTER COLUMN, SET TBLPROPERTIES, UNSET "
        "TBLPROPERTIES, DROP PARTITION or RENAME TO");
  }
  return alter;
}

}  // namespace lakelet::sql
