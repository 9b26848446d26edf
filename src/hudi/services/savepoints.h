#pragma once

// Keeping states, and going back to them. `table` is current. An empty time is the latest one.

#include <string>
#include <string_view>

#include "hudi/commit/table_lock.h"

namespace lakelet::hudi {

/// Keeps the state at an active commit from being cleaned or archived.
void CreateSavepoint(TableState& table, const TableLock& lock, std::string time,
                     std::string_view user, std::string_view comment);

void DeleteSavepoint(const TableState& table, const TableLock& lock, const std::string& time);

/// Undoes every later write, and deletes later savepoints.
void RollBackToSavepoint(TableState& table, const TableLock& lock, const std::string& time);

/// Undoes the newest commit, or a pending instant that no live Lakelet process has claimed.
void RollBackInstant(TableState& table, const TableLock& lock, const std::string& time);

}  // namespace lakelet::hudi
