#pragma once

// The table options that shape writing.

#include "paimon/meta/options.h"

namespace lakelet::paimon {

enum class BucketMode : uint8_t {
  kUnaware,  ///< An append table with everything in bucket 0.
  kFixed,
  kDynamic,
  kCrossPartition,  ///< Dynamic, and a key is unique across partitions.
};

struct WriteSettings {
  /// Throws Error (kInvalid) for a malformed value.
  explicit WriteSettings(const TableSchema& schema);

  /// Whether a write finds the stored versions of its keys, and puts the result above level 0.
  [[nodiscard]] bool looks_up() const;
  /// Whether a `-D` record makes readers drop its key.
  [[nodiscard]] bool deletes_by_record() const {
    return engine == MergeEngine::kDeduplicate && !ignores_deletes;
  }
  /// Compaction joins files below this size.
  [[nodiscard]] int64_t small_file_bytes() const { return target_file_bytes / 10 * 7; }

  bool keyed;
  MergeEngine engine;
  ChangelogProducer changelog;
  bool vectors;
  bool ignores_deletes;
  bool forces_lookup;
  bool write_only;
  /// -1 unless they are fixed.
  int32_t buckets;
  BucketMode mode;
  int64_t bucket_rows;
  int64_t target_file_bytes;
  /// How many sorted runs call for a compaction.
  int64_t run_trigger;
  int32_t top_level;
};

/// A size such as `128 mb`.
int64_t GetSizeOption(const Options& options, std::string_view key, int64_t fallback_bytes);

/// Throws Error (kUnsupported), naming the option or column, if we cannot write such a table.
void RequireWritable(const TableSchema& schema);

}  // namespace lakelet::paimon
