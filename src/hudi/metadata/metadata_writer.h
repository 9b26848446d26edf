#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hudi/metadata/index_list.h"
#include "hudi/table_state.h"

namespace lakelet::hudi {

class MetadataTable;

/// Keeps a table's metadata table current through one action on its timeline. It lives within one
/// hold of the table's lock, and does nothing for a table that neither has nor asks for one.
///
/// What is recorded counts only once the data instant completes. An index that cannot be kept
/// current is retired first; Finish() builds anew what can be built.
class MetadataWriter {
 public:
  /// `table` is current.
  explicit MetadataWriter(TableState table);

  /// Call just before the commit at `time` is published.
  void RecordCommit(const std::string& time, const CommitMetadata& metadata);

  /// Call once the clean or rollback at `time` has deleted files there, before it is published.
  void RecordFiles(const std::string& time, const std::vector<std::string>& partitions);

  /// Call before the instant at `time` is taken off the timeline: from then on Java would take what
  /// was recorded for it as committed.
  void Undo(const std::string& time);

  /// Deletes the metadata table, as a restore must.
  void Retire();

  /// Call once the action has completed. Never throws: a table is whole without its indexes.
  void Finish();

 private:
  /// Runs `update` on a metadata table that has nothing at `time`, or retires it.
  void Update(const std::string& time, const std::function<void(MetadataTable)>& update);
  std::optional<MetadataTable> OpenWithout(const std::string& time);
  void Keep(const std::set<MetadataIndex>& indexes);
  void RetireStatistics();
  void Build();

  TableState table_;
  std::set<MetadataIndex> present_;
  std::set<MetadataIndex> wanted_;
  /// As they were before anything was retired. Read on first use.
  std::optional<IndexDefinitions> definitions_;
};

/// The data instant from which on nothing may be archived, if there is one: Hudi 0.x trusts a log
/// of the metadata table only while its instant is on the data table's active timeline.
std::optional<std::string> MetadataArchiveLimit(const TableState& table);

}  // namespace lakelet::hudi
