#pragma once

#include "paimon/write/incoming_rows.h"
#include "paimon/write/write_job.h"

namespace lakelet::paimon {

struct BucketTask {
  const WriteJob& job;
  const Bucket& bucket;
  const RowPool& pool;
  const BucketWrite& write;
  /// The rows replace the bucket's, which `bucket` no longer lists.
  bool overwrites = false;
  /// Keys are looked up, and levels 0 and 1 are free.
  bool looks_up = false;
};

struct BucketResult {
  FileChanges changes;
  /// Of the upserts.
  CommitResult counts;
};

BucketResult WriteKeyedBucket(const BucketTask& task);
BucketResult WriteAppendBucket(const BucketTask& task);

}  // namespace lakelet::paimon
