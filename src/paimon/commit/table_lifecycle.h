#pragma once

// A folder is a table while it has a schema file: that is written last and deleted first.

#include "paimon/commit/table_lock.h"

namespace lakelet::paimon {

/// A table that is being created. Unless it is published, its files are deleted with it.
class NewTable {
 public:
  /// Throws Error (kAlreadyExists) if the folder holds a table or other files.
  explicit NewTable(TableState table);
  NewTable(const NewTable&) = delete;
  NewTable& operator=(const NewTable&) = delete;
  ~NewTable();

  [[nodiscard]] const TableLock& lock() const { return *lock_; }
  void Publish();

 private:
  TableState table_;
  std::unique_ptr<TableLock> lock_;
  bool folder_existed_ = false;
  bool published_ = false;
};

/// Throws Error (kNotFound), deleting nothing, if the folder holds no table.
void DropTable(const Environment& environment, const std::string& location);

}  // namespace lakelet::paimon
