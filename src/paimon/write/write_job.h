#pragma once

#include "paimon/commit/pending_commit.h"
#include "paimon/write/settings.h"
#include "table/data_file_writer.h"
#include "table/row_set.h"

namespace lakelet::paimon {

struct FileRole {
  int32_t level = 0;
  FileOrigin origin = FileOrigin::kAppend;
  bool is_changelog = false;
  /// Where an append table's numbers start, unless after the bucket's last.
  std::optional<int64_t> first_sequence;
};

/// Writes the files of one commit, which it borrows. Thread-safe.
class WriteJob {
 public:
  /// `row_bytes` is about a row's size in memory.
  WriteJob(PendingCommit& commit, int64_t row_bytes);

  [[nodiscard]] const TableState& table() const { return commit_->table(); }
  [[nodiscard]] const TableSchema& schema() const { return table().schema; }
  [[nodiscard]] const WriteSettings& settings() const { return settings_; }

  /// As many files as the rows need. They are in RecordSchema(), whose last two columns an append
  /// table does not read. A primary-key table's data is sorted by key, and its new rows all get the
  /// bucket's next sequence number: within a run, no key needs two.
  [[nodiscard]] std::vector<ManifestEntry> WriteFiles(const Bucket& bucket, RowStream rows,
                                                      const FileRole& role) const;

  /// Replaces the bucket's index files of the entry's type with one that has this content, or with
  /// none if the entry has no rows.
  void ReplaceIndex(const Bucket& bucket, IndexEntry entry, std::string_view content,
                    FileChanges& changes) const;

  /// Adds rows to the vectors of the named files, and drops those of files that `changes` deletes.
  void UpdateVectors(const Bucket& bucket, std::map<std::string, RowSet> dead,
                     FileChanges& changes) const;

 private:
  [[nodiscard]] BinaryRow KeyAt(const RowStream& rows, int64_t row) const;

  PendingCommit* commit_;
  WriteSettings settings_;
  FileShape shape_;
};

}  // namespace lakelet::paimon
