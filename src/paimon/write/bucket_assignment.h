#pragma once

// Giving buckets to rows where the table does not fix them. A key stays in the bucket that it has.

#include "paimon/write/incoming_rows.h"
#include "paimon/write/write_job.h"

namespace lakelet::paimon {

/// Moves the rows of kNoBucket to the buckets that the partitions' hash indexes name, and writes
/// the index files that gain keys.
FileChanges AssignByHashIndex(const WriteJob& job, Buckets& buckets, Routes& routes);

/// The same where a key is unique across partitions, by looking it up in every bucket. A key that
/// comes with another partition moves there under the deduplicate engine, and else stays.
void AssignAcrossPartitions(const WriteJob& job, const Buckets& buckets, Routes& routes);

}  // namespace lakelet::paimon
