#pragma once

#include <memory>
#include <string>

#include <arrow/io/type_fwd.h>

namespace duckdb {
class DatabaseInstance;
}

namespace lakelet::sql {

/// Lets DuckDB's readers open files that our storage has opened, so that every read goes through
/// Storage and a part of a log file can pass for a whole file. Thread-safe.
class LentFiles {
 public:
  /// The name under which DuckDB finds the file, for as long as the pointer lives.
  using Loan = std::shared_ptr<const std::string>;

  static constexpr std::string_view kScheme = "lakelet://";

  /// Registers a file system with the database.
  explicit LentFiles(duckdb::DatabaseInstance& database);

  [[nodiscard]] Loan Lend(std::shared_ptr<arrow::io::RandomAccessFile> file) const;

  struct Registry;

 private:
  std::shared_ptr<Registry> registry_;
};

}  // namespace lakelet::sql
