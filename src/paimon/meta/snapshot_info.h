#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/options.h"

namespace lakelet::paimon {

enum class CommitKind : uint8_t { kAppend, kCompact, kOverwrite, kAnalyze };

/// `APPEND` and so on.
std::string_view CommitKindText(CommitKind kind);

/// A file under `manifest/`. There is none if the name is empty.
struct ManifestListRef {
  std::string name;
  std::optional<int64_t> size_bytes;
};

/// The content of a `snapshot/snapshot-N` or `tag/tag-NAME` file.
struct SnapshotInfo {
  int64_t id = 0;
  std::string uuid;
  int64_t schema_id = 0;
  ManifestListRef base;
  ManifestListRef delta;
  ManifestListRef changelog;
  std::string index_manifest;
  std::string commit_user;
  /// The default is that of Java's batch writers.
  int64_t commit_identifier = std::numeric_limits<int64_t>::max();
  CommitKind kind = CommitKind::kAppend;
  int64_t time_millis = 0;
  std::optional<int64_t> total_records;
  std::optional<int64_t> delta_records;
  std::optional<int64_t> changelog_records;
  std::optional<int64_t> watermark;
  /// A file under `statistics/`.
  std::string statistics;
  Options properties;
  std::optional<int64_t> next_row_id;
  /// Such as `WRITE` or `MERGE`. Both may be empty.
  std::string operation;
  std::string writer_version;

  /// Only in tags, and there only when they expire. The time is the writer's local one.
  std::optional<TimePoint> tag_created;
  std::optional<std::chrono::milliseconds> tag_retained;
};

/// Throws Error (kCorrupt), naming `path`.
SnapshotInfo ParseSnapshot(std::string_view text, std::string_view path);
std::string SerializeSnapshot(const SnapshotInfo& snapshot);

}  // namespace lakelet::paimon
