#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hudi/metadata/group_reader.h"
#include "hudi/metadata/index.h"
#include "hudi/table_state.h"
#include "hudi/view/file_group.h"

namespace lakelet::hudi {

std::string MetadataTablePath(const TableState& data);

/// A data table's metadata table, as far as it belongs to one state of that table. Thread-safe.
class MetadataTable {
 public:
  /// Lists those of `indexes` that the data table has. Throws Error (kNotFound) if the metadata
  /// table is missing.
  MetadataTable(TableState data, std::span<const MetadataIndex> indexes);

  /// Nothing if it is absent, damaged or not InStep(), or if `hoodie.metadata.enable` is false.
  static std::optional<MetadataTable> OpenTrusted(const TableState& data,
                                                  std::span<const MetadataIndex> indexes);

  [[nodiscard]] const TableState& data() const { return data_; }
  /// The metadata table as a table of its own.
  [[nodiscard]] const TableState& state() const { return state_; }

  /// False if it has missed a change of the data table, or has compacted a later one.
  [[nodiscard]] bool InStep() const;

  /// Whether the index has file groups, and was asked for.
  [[nodiscard]] bool Has(MetadataIndex index) const { return !Slices(index).empty(); }

  /// The current slice of each of the index's file groups, by file id.
  [[nodiscard]] std::span<const FileSlice> Slices(MetadataIndex index) const;
  /// Those among them whose id starts with `prefix`.
  [[nodiscard]] std::span<const FileSlice> Slices(MetadataIndex index,
                                                  std::string_view prefix) const;

  /// The paths of the files that no slice needs from the compaction at `time` on.
  [[nodiscard]] std::vector<std::string> FilesSupersededAt(std::string_view time) const;

  /// The completed compactions on the active timeline, oldest first.
  [[nodiscard]] std::vector<Instant> Compactions() const;

  /// Whether the delta commit at `time` counts: it has completed, and so has its data instant.
  [[nodiscard]] bool IsValid(std::string_view time) const;

  [[nodiscard]] GroupReader Read(const FileSlice& slice) const;

  /// Visits the records with these keys, each looked up in the one of `groups` that can hold it.
  void Lookup(std::span<const FileSlice> groups, std::vector<std::string> keys,
              const RecordVisitor& visit) const;

 private:
  using Listing = std::map<MetadataIndex, std::map<std::string, FileGroup>>;

  static Listing ListIndexes(const TableState& data, std::span<const MetadataIndex> indexes);
  /// The slice that began with the newest base file up to `time`, with every later log.
  [[nodiscard]] FileSlice SliceAt(const FileGroup& files, std::string_view time) const;

  TableState data_;
  /// Listed before the timeline is: then no clean in between can take a slice's base file unseen.
  Listing files_;
  TableState state_;
  std::map<MetadataIndex, std::vector<FileSlice>> slices_;
};

}  // namespace lakelet::hudi
