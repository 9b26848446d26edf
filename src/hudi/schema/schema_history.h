#pragma once

// `.hoodie/.schema`, where each commit of a table with schema evolution leaves a file that lists
// all its schemas so far.

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "hudi/schema/schema_version.h"
#include "hudi/table_state.h"

namespace lakelet::hudi {

/// Immutable and thread-safe.
class SchemaHistory {
 public:
  /// `versions` are the JSON texts of at least one SchemaVersion. Errors name `path`.
  SchemaHistory(std::vector<std::string> versions, std::string_view path);

  /// Null if the table has no history.
  static std::shared_ptr<const SchemaHistory> Load(const TableState& table);

  /// The version that held at an instant time, or the latest. Before the first, it is the first.
  [[nodiscard]] const SchemaVersion& At(std::optional<std::string_view> instant) const;

  /// The same as an Arrow schema with ids.
  [[nodiscard]] SchemaPtr ArrowAt(std::string_view instant) const;

  /// The largest id that any version has used.
  [[nodiscard]] int MaxId() const;

  /// Newest first.
  [[nodiscard]] std::vector<std::string> Texts() const;

  /// Stores the history for the pending commit `instant`, and names that instant's version in its
  /// metadata. Removes the files of archived commits.
  void Record(const TableState& table, const std::string& instant, CommitMetadata& metadata) const;

 private:
  struct Entry {
    SchemaVersion version;
    std::string text;
    mutable SchemaPtr arrow;
  };

  [[nodiscard]] const Entry& Find(std::optional<std::string_view> instant) const;

  std::map<int64_t, Entry> entries_;
  mutable std::mutex mutex_;
};

}  // namespace lakelet::hudi
