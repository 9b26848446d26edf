#include "codec/orc/orc_file.h"

#include <mutex>
#include <utility>

#include <arrow/adapters/orc/adapter.h>
#include <arrow/record_batch.h>

#include "base/arrow_status.h"
#include "base/error.h"

namespace lakelet {
namespace {

using arrow::adapters::orc::ORCFileReader;

class OrcFile final : public ColumnFile {
 public:
  OrcFile(const std::shared_ptr<arrow::io::RandomAccessFile>& file, std::string name)
      : name_(std::move(name)),
        reader_(Checked(ORCFileReader::Open(file, arrow::default_memory_pool()))),
        schema_(Checked(reader_->ReadSchema())) {
    for (int64_t stripe = 0; stripe < reader_->NumberOfStripes(); ++stripe) {
      sizes_.push_back(reader_->GetStripeInformation(stripe).num_rows);
    }
  }

  [[nodiscard]] SchemaPtr schema() const override { return schema_; }
  [[nodiscard]] std::vector<int64_t> GroupSizes() const override { return sizes_; }

  [[nodiscard]] std::vector<ArrayPtr> Read(int group, std::span<const int> columns) const override {
    if (columns.empty()) return {};
    // The adapter's numbers count nested fields too, so columns are asked for by name.
    std::vector<std::string> names;
    for (const int column : columns) names.push_back(schema_->field(column)->name());
    const std::scoped_lock lock(mutex_);
    const BatchPtr batch = Checked(reader_->ReadStripe(group, names));
    std::vector<ArrayPtr> arrays;
    for (const std::string& name : names) {
      arrays.push_back(batch->GetColumnByName(name));
      if (!arrays.back()) Fail(ErrorKind::kCorrupt, "{} has no single column {}", name_, name);
    }
    return arrays;
  }

 private:
  /// The adapter reports damage as a failure of I/O.
  template <typename T>
  [[nodiscard]] T Checked(arrow::Result<T> result) const {
    if (!result.ok()) {
      Fail(ErrorKind::kCorrupt, "Cannot read ORC file {}: {}", name_, result.status().message());
    }
    return Unwrap(std::move(result));
  }

  std::string name_;
  std::unique_ptr<ORCFileReader> reader_;
  SchemaPtr schema_;
  std::vector<int64_t> sizes_;
  mutable std::mutex mutex_;
};

}  // namespace

std::shared_ptr<ColumnFile> OpenOrcFile(const std::shared_ptr<arrow::io::RandomAccessFile>& file,
                                        std::string name) {
  return std::make_shared<OrcFile>(file, std::move(name));
}

}  // namespace lakelet
