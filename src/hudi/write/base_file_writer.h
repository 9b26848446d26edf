#pragma once

// Writing base files: a new file group's first, or a slice's next.

#include <memory>
#include <mutex>
#include <optional>

#include "hudi/keys/key_footer.h"
#include "hudi/write/slice_patch.h"
#include "hudi/write/write_job.h"

namespace lakelet::hudi {

/// Gives the rows to write in TableSchema::visible. Borrows the job.
class BaseFileWriter {
 public:
  /// Creates the file. `previous` is the slice that it succeeds, or null.
  BaseFileWriter(const WriteJob& job, const std::string& partition, const std::string& file_id,
                 const FileSlice* previous);

  /// Starts the file with a slice's rows. `rows_to_follow` is how many Append() may add.
  void Rewrite(const SlicePatch& slice, int64_t rows_to_follow);

  /// Adds rows from `first` on until the file has about `limit_bytes`. Returns the next row.
  int64_t Append(RowStream rows, int64_t first, int64_t limit_bytes);

  /// Leaves the counts of inserts, updates and deletes to the caller.
  WriteStat Finish();

 private:
  const WriteJob* job_;
  std::string name_;
  WriteStat stat_;
  std::shared_ptr<arrow::io::OutputStream> out_;
  DataFileWriter writer_;
  std::mutex keys_mutex_;
  std::optional<KeyFooter> keys_;
};

/// Writes the rows from `first` on into as many new file groups as they fill.
std::vector<WriteStat> WriteNewGroups(const WriteJob& job, const std::string& partition,
                                      const RowStream& rows, int64_t first, int64_t limit_bytes);

}  // namespace lakelet::hudi
