#pragma once

#include "paimon/meta/deletion_vectors.h"

namespace lakelet::paimon {

/// Files of one bucket that are read together. In a primary-key table, part `i` of the open split
/// is `files[i]`, with the file's own row numbers, and a part after those holds rows that were made
/// from several versions. In an append table there is one part.
struct FileGroup {
  std::vector<ManifestEntry> files;
  bool needs_merge = false;
};

/// The smallest groups whose keys, or under data evolution whose row ids, do not overlap. They come
/// by partition and bucket, without the files that readers leave out.
std::vector<FileGroup> GroupFiles(const TableState& table, std::vector<ManifestEntry> files);

/// The same for the keys of one bucket's files of all levels. The groups come in key order.
std::vector<FileGroup> GroupByKeyRange(const TableSchema& schema, std::vector<ManifestEntry> files);

/// Deletion vectors may have been turned on while a bucket's keys were still in several runs, where
/// no vector marks the old versions. Java returns them all; we merge such a bucket.
bool PredatesVectors(const TableState& table, std::span<const ManifestEntry> bucket);

}  // namespace lakelet::paimon
