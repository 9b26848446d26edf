#include "sql/command/orc_snapshot.h"

#include <arrow/type.h>
#include <arrow/util/uri.h>

#include "base/error.h"
#include "base/text.h"
#include "codec/orc/orc_file.h"
#include "sql/command/partition_values.h"
#include "storage/path.h"
#include "table/file_source.h"
#include "table/made_snapshot.h"

namespace lakelet::sql {
namespace {

SplitPtr OrcSplit(uint32_t id, const std::shared_ptr<Storage>& storage, const std::string& path,
                  const FileLayout& layout) {
  const auto open = [storage, path] { return OpenOrcFile(storage->Open(path), path); };
  return MakeSplit(
      id, storage->Stat(path).value_or(FileInfo{}).size_bytes, false,
      [=](const Predicate&) { return std::vector<SplitPart>{{FileSource(path, open, layout)}}; });
}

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
    plan.splits.push_back(OrcSplit(plan.splits.size(), storage, file, layout));
  }
  return MakeSnapshot(schema, [plan](const Predicate&) { return plan; });
}

}  // namespace lakelet::sql
