#pragma once

// What UPDATE, DELETE and the clauses of MERGE do to a row, as the columns that bridge/feed.h
// takes.

#include <string>
#include <vector>

#include "sql/statement/statement.h"
#include "table/table.h"

namespace lakelet::sql {

/// An expression for each of the table's columns, and what to do with them.
struct ChangedRow {
  std::vector<std::string> values;
  Change change = Change::kUpsert;

  /// The values and then the change.
  [[nodiscard]] std::vector<std::string> Columns() const;
};

/// Builds rows for one table, which queries know by the target's alias. Borrows both arguments.
class RowLowering {
 public:
  RowLowering(const Target& target, const TableDefinition& table)
      : target_(target), table_(table) {}

  /// The target as a FROM item.
  [[nodiscard]] std::string From() const;
  [[nodiscard]] std::string Address() const;
  /// The stored value of a column, or of a field inside one.
  [[nodiscard]] std::string Current(const Name& path) const;

  [[nodiscard]] ChangedRow Inserted(const std::vector<Assignment>& assignments) const;
  [[nodiscard]] ChangedRow Deleted() const;
  /// Evaluating the row fails if its key changes.
  [[nodiscard]] ChangedRow Updated(const std::vector<Assignment>& assignments) const;

  /// The first of `columns`, which are dotted paths, that is assigned whole or within its struct.
  [[nodiscard]] std::optional<std::string> FirstAssigned(const std::vector<Assignment>& assignments,
                                                         const std::vector<std::string>& columns,
                                                         bool count_enclosing) const;

 private:
  [[nodiscard]] std::vector<Assignment> Unqualified(std::vector<Assignment> assignments) const;
  [[nodiscard]] std::string Assigned(const arrow::Field& field, const Name& path,
                                     const std::vector<Assignment>& assignments) const;

  const Target& target_;
  const TableDefinition& table_;
};

}  // namespace lakelet::sql
