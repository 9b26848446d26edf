#include "paimon/write/bucket_writer.h"
#include "paimon/write/file_rewrite.h"

namespace lakelet::paimon {

BucketResult WriteAppendBucket(const BucketTask& task) {
  const auto& [job, bucket, pool, write, overwrites, looks_up] = task;
  FileChanges changes;
  if (job.settings().vectors) {
    job.UpdateVectors(bucket, write.removed, changes);
  } else {
    for (const ManifestEntry& entry : bucket.files) {
      const auto removed = write.removed.find(entry.file.name);
      if (removed != write.removed.end())
        changes.Append(JoinFiles(job, bucket, {&entry, 1}, removed->second));
    }
  }
  changes.Append({.data = job.WriteFiles(bucket, StreamRows(pool, write.upserts), {})});
  return {std::move(changes), {.inserted = std::ssize(write.upserts)}};
}

}  // namespace lakelet::paimon
