#pragma once

#include <mutex>

#include "paimon/meta/deletion_vectors.h"
#include "table/snapshot.h"

namespace lakelet::paimon {

/// Files of one bucket. Part `i` of the open split is `files[i]`, with the file's own row numbers;
/// a part after those holds rows that were made from several versions.
struct FileGroup {
  std::vector<ManifestEntry> files;
  bool needs_merge = false;
};

/// The rows of one snapshot. Its schema is the table's columns, followed by hidden ones: those of
/// RecordSchema() for a primary-key table, `_ROW_ID` and `_SEQUENCE_NUMBER` where rows are tracked.
class TableSnapshot final : public Snapshot {
 public:
  /// Reads in `table.schema`. Without a snapshot there are no rows.
  TableSnapshot(TableState table, std::optional<SnapshotInfo> snapshot);

  [[nodiscard]] SchemaPtr schema() const override { return schema_; }
  [[nodiscard]] ScanPlan Plan(const Predicate& filter) const override;

  /// What each split id stands for.
  [[nodiscard]] const std::vector<FileGroup>& groups() const;
  [[nodiscard]] const VectorLocations& vectors() const;
  [[nodiscard]] std::vector<SplitPart> Open(uint32_t split, const Predicate& filter) const;

 private:
  TableState table_;
  std::optional<SnapshotInfo> snapshot_;
  SchemaPtr schema_;
  mutable std::once_flag loaded_;
  mutable std::vector<FileGroup> groups_;
  mutable VectorLocations vectors_;
};

}  // namespace lakelet::paimon
