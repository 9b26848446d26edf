#pragma once

// Replacing some of a bucket's files with new ones. Deletion vectors are applied, but the caller
// updates the bucket's index.

#include "paimon/write/key_lookup.h"
#include "paimon/write/write_job.h"

namespace lakelet::paimon {

/// Of an append table: the rows of `files`, in order, without those of the first that are
/// `removed`.
FileChanges JoinFiles(const WriteJob& job, const Bucket& bucket,
                      std::span<const ManifestEntry> files, const RowSet& removed = {});

/// Of a primary-key table: merges the first `count` of the bucket's files into one run on `level`,
/// and logs the changes if the table leaves that to compaction. Large files whose keys meet no
/// others only change their level.
FileChanges MergeRuns(const WriteJob& job, const Bucket& bucket, size_t count, int32_t level);

/// The same for all its files, without any version of the `removed` keys, and with the `added`
/// rows.
FileChanges RewriteBucket(const WriteJob& job, const Bucket& bucket, const WantedKeys& removed,
                          RowSourcePtr added);

/// The last of the bucket's levels.
int32_t TopLevel(const WriteSettings& settings, const Bucket& bucket);

}  // namespace lakelet::paimon
