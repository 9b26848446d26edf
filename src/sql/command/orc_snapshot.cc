#include "sql/command/orc_snapshot.h"

#include <arrow/type.h>
#include <arrow/util/uri.h>

#include "base/error.h"
#include "base/text.h"
#include "codec/orc/orc_file.h"
#include "sql/command/partition_values.h"
#include "storage/path.h"
#include "table/file_source.h"

namespace lakelet::sql {
namespace {

class OrcSplit : public Split {
 public:
  OrcSplit(uint32_t id, std::shared_ptr<Storage> storage, std::string path, FileLayout layout)
      : id_(id), storage_(std::move(storage)), path_(std::move(path)), layout_(std::move(layout)) {}

  [[nodiscard]] uint32_t id() const override { return id_; }
  [[nodiscard]] bool needs_merge() const override { return false; }

  [[nodiscard]] int64_t size_bytes() const override {
    return storage_->Stat(path_).value_or(FileInfo{}).size_bytes;
  }

  [[nodiscard]] std::vector<SplitPart> Open(const Predicate& /*filter*/) const override {
    const auto open = [this] { return OpenOrcFile(storage_->Open(path_), path_); };
    return {{FileSource(path_, open, layout_)}};
  }

 private:
  uint32_t id_;
  std::shared_ptr<Storage> storage_;
  std::string path_;
  FileLayout layout_;
};

class FixedSnapshot : public Snapshot {
 public:
  FixedSnapshot(SchemaPtr schema, ScanPlan plan)
      : schema_(std::move(schema)), plan_(std::move(plan)) {}

  [[nodiscard]] SchemaPtr schema() const override { return schema_; }
  [[nodiscard]] ScanPlan Plan(const Predicate& /*filter*/) const override { return plan_; }

 private:
  SchemaPtr schema_;
  ScanPlan plan_;
};

PartitionSpec FolderValues(const std::string& folder, std::string_view file) {
  PartitionSpec values;
  for (const std::string_view part : SplitText(ParentPath(file.substr(folder.size())), '/')) {
    const size_t equals = part.find('=');
    if (equals == std::string_view::npos) continue;
    const std::string_view text = part.substr(equals + 1);
    values.emplace_back(part.substr(0, equals),
                        text == kNullPartition ? Value() : arrow::util::UriUnescape(text));
  }
  return values;
}

}  // namespace

SnapshotPtr OrcSnapshot(const std::shared_ptr<Storage>& storage, const std::string& folder,
                        const std::vector<std::string>& files) {
  const auto first = OpenOrcFile(storage->Open(files.front()), files.front());
  arrow::FieldVector fields = first->schema()->fields();
  const int stored_count = static_cast<int>(fields.size());
  for (const std::string& file : files) {
    for (const auto& [name, value] : FolderValues(folder, file)) {
      if (!FindField(fields, name)) fields.push_back(arrow::field(name, arrow::utf8()));
    }
  }
  const SchemaPtr schema = arrow::schema(fields);

  ScanPlan plan{.partitions_read = 1, .partitions_total = 1};
  for (const int64_t rows : first->GroupSizes()) plan.estimated_rows += rows * std::ssize(files);
  for (const std::string& file : files) {
    FileLayout layout{schema};
    for (const auto& [name, value] : FolderValues(folder, file)) {
      const int column = FindField(fields, name).value_or(-1);
      if (column >= stored_count) layout.constants[column] = value;
    }
    plan.splits.push_back(std::make_shared<OrcSplit>(plan.splits.size(), storage, file, layout));
  }
  return std::make_shared<FixedSnapshot>(schema, std::move(plan));
}

}  // namespace lakelet::sql
