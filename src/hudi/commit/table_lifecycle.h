#pragma once

#include <memory>
#include <string>

#include "hudi/commit/table_lock.h"
#include "hudi/table_state.h"

namespace lakelet::hudi {

/// A table in the making. It is no table until Publish(), so its first commit, made through a
/// PendingWrite on table() and lock(), appears together with it. Destroying it unpublished removes
/// what was written; after a crash the next creation does.
class NewTable {
 public:
  /// Throws Error (kAlreadyExists) if the folder holds a table or anything else.
  NewTable(const Environment& environment, const std::string& base_path, Options properties);
  NewTable(const NewTable&) = delete;
  NewTable& operator=(const NewTable&) = delete;
  ~NewTable();

  [[nodiscard]] const TableState& table() const { return table_; }
  [[nodiscard]] const TableLock& lock() const { return *lock_; }

  void Publish();

 private:
  TableState table_;
  std::unique_ptr<TableLock> lock_;
  bool folder_existed_ = false;
  bool published_ = false;
};

/// Deletes the table's folder. It stops being a table before the first data file goes.
void DropTable(const Environment& environment, const std::string& base_path);

}  // namespace lakelet::hudi
