#pragma once

// The table options that decide what rows a table holds.

#include <cstdint>

#include "paimon/meta/table_schema.h"

namespace lakelet::paimon {

enum class MergeEngine : uint8_t { kDeduplicate, kPartialUpdate, kAggregation, kFirstRow };
enum class ChangelogProducer : uint8_t { kNone, kInput, kFullCompaction, kLookup };

MergeEngine MergeEngineOf(const Options& options);
ChangelogProducer ChangelogProducerOf(const Options& options);
bool HasDeletionVectors(const Options& options);
bool TracksRows(const Options& options);
bool EvolvesData(const Options& options);
/// Whether smaller values of `sequence.field` are newer.
bool SequenceDescends(const Options& options);
/// `ignore-delete`, under any of its names.
bool IgnoresDeletes(const Options& options);

/// Whether readers leave out level 0 and merge nothing, because each commit is followed by a
/// compaction that settles its keys against the higher levels.
bool SkipsLevelZero(const TableSchema& schema);

enum class Access : uint8_t { kRead, kWrite };

/// The one place that refuses options which change results and which we do not implement.
/// Throws Error (kUnsupported), naming the option.
void RequireSupported(const Options& options, Access access);

/// Throws Error (kUnsupported) for a `spark.paimon.*` setting that would change results. Options
/// are taken from the table alone.
void CheckSetting(std::string_view key, std::string_view value);

}  // namespace lakelet::paimon
