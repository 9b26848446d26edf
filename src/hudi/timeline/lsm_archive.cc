// `_version_` names the current `manifest_N`, which lists files FIRST_LAST_LEVEL.parquet.

#include <algorithm>
#include <map>
#include <set>

#include <arrow/array/array_binary.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/concatenate.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/arrow_status.h"
#include "base/error.h"
#include "base/text.h"
#include "codec/parquet/parquet_writer.h"
#include "hudi/timeline/archive.h"
#include "hudi/timeline/parsed_files.h"
#include "hudi/timeline/records.h"
#include "hudi/timeline/timeline.h"
#include "storage/path.h"

namespace lakelet::hudi {
namespace {

constexpr std::string_view kVersionFile = "_version_";
constexpr std::string_view kManifestPrefix = "manifest_";
constexpr size_t kFilesPerLevel = 10;
/// Merging reads whole files into memory, so it leaves large ones alone.
constexpr int64_t kLargestMergedBytes = int64_t{8} << 20;

/// The columns but the last, `version`.
enum Column : uint8_t { kTime, kCompletion, kAction, kMetadata, kPlan, kColumnCount };
using Columns = std::array<ArrayPtr, kColumnCount>;

const SchemaPtr& FileSchema() {
  static const SchemaPtr kSchema = arrow::schema(
      {arrow::field("instantTime", arrow::utf8()), arrow::field("completionTime", arrow::utf8()),
       arrow::field("action", arrow::utf8()), arrow::field("metadata", arrow::binary()),
       arrow::field("plan", arrow::binary()), arrow::field("version", arrow::int32(), false)});
  return kSchema;
}

struct LsmFile {
  std::string name;
  int64_t size_bytes = 0;
  std::string first;
  std::string last;
  int level = 0;
};

struct Manifest {
  int version = 0;
  std::vector<LsmFile> files;
};

ArrayPtr ReadColumn(const ParquetFile& file, Column column, const std::string& path) {
  const FieldPtr& field = FileSchema()->field(column);
  const int index = file.schema()->GetFieldIndex(field->name());
  if (index < 0 || !file.schema()->field(index)->type()->Equals(field->type())) {
    Fail(ErrorKind::kCorrupt, "the archive file {} lacks the column {}", path, field->name());
  }
  arrow::ArrayVector pieces = {RepeatValue({}, field->type(), 0)};
  for (int group = 0; group < std::ssize(file.GroupSizes()); ++group) {
    pieces.push_back(file.Read(group, {&index, 1}).front());
  }
  return Unwrap(arrow::Concatenate(pieces));
}

std::string_view Cell(const ArrayPtr& column, int64_t row) {
  return static_cast<const arrow::BinaryArray&>(*column).GetView(row);
}

class LsmArchive final : public Archive {
 public:
  LsmArchive(std::shared_ptr<Storage> storage, std::string folder)
      : storage_(std::move(storage)), folder_(std::move(folder)) {}

  std::vector<Instant> Instants(std::string_view first, std::string_view last) override {
    static ParsedFiles<std::vector<Instant>> parsed;
    std::vector<Instant> instants;
    for (const LsmFile& file : CurrentManifest().files) {
      if (file.last < first || file.first > last) continue;
      const std::string path = JoinPath(folder_, file.name);
      const FileInfo info = storage_->Stat(path).value_or(FileInfo());
      const auto found =
          parsed.Get(path, info.size_bytes, info.modified, [&] { return ReadInstants(path); });
      instants.insert(instants.end(), found->begin(), found->end());
    }
    return instants;
  }

  nlohmann::json Record(const Instant& instant) override {
    if (!contents_.contains(instant.time)) LoadContents(instant.time);
    const auto found = contents_.find(instant.time);
    if (found == contents_.end()) FailNotArchived(instant, folder_);
    return ParseRecord(found->second, folder_);
  }

  void Append(const Timeline& active, std::span<const Instant> instants) override {
    const Manifest previous = CurrentManifest();
    std::vector<LsmFile> files = previous.files;
    LsmFile added =
        Write(ToColumns(active, instants), instants.front().time, instants.back().time, 0);
    std::erase_if(files, [&](const LsmFile& file) { return file.name == added.name; });
    files.push_back(std::move(added));
    for (int level = 0; level < 9 && MergeLevel(files, level);) ++level;
    Publish({previous.version + 1, std::move(files)}, previous);
  }

 private:
  [[nodiscard]] std::string ManifestPath(int version) const {
    return fmt::format("{}/{}{}", folder_, kManifestPrefix, version);
  }

  /// Java replaces the version file by deleting it first.
  int CurrentVersion() {
    const auto text = ReadFileIfExists(*storage_, JoinPath(folder_, kVersionFile));
    if (const auto version = ParseNumber<int>(Trim(text.value_or("")))) return *version;
    int newest = 0;
    for (const FileInfo& file : storage_->List(folder_)) {
      if (!file.name.starts_with(kManifestPrefix)) continue;
      newest =
          std::max(newest, ParseNumber<int>(file.name.substr(kManifestPrefix.size())).value_or(0));
    }
    return newest;
  }

  Manifest CurrentManifest() {
    Manifest manifest{CurrentVersion(), {}};
    if (manifest.version <= 0) return {};
    const std::string path = ManifestPath(manifest.version);
    const nlohmann::json record = ParseRecord(ReadFile(*storage_, path), path);
    for (const nlohmann::json& entry : Member(record, "files")) {
      const std::string name = TextMember(entry, "fileName");
      const auto parts = SplitText(name, '_');
      if (parts.size() != 3 || parts[2].empty() || name.find('/') != std::string::npos) {
        Fail(ErrorKind::kCorrupt, "{} names the file '{}', which is no archive's", path, name);
      }
      manifest.files.push_back({name, NumberMember(entry, "fileLen"), std::string(parts[0]),
                                std::string(parts[1]), parts[2][0] - '0'});
    }
    return manifest;
  }

  std::vector<Instant> ReadInstants(const std::string& path) {
    const ParquetFile file(storage_->Open(path));
    const ArrayPtr times = ReadColumn(file, kTime, path);
    const ArrayPtr completions = ReadColumn(file, kCompletion, path);
    const ArrayPtr actions = ReadColumn(file, kAction, path);
    std::vector<Instant> instants;
    for (int64_t row = 0; row < times->length(); ++row) {
      if (const auto action = ParseAction(Cell(actions, row))) {
        instants.push_back(ArchivedInstant(Cell(times, row), *action, Cell(completions, row)));
      }
    }
    return instants;
  }

  /// Keeps the contents of the files that may hold `time`, in the place of those kept so far.
  void LoadContents(const std::string& time) {
    contents_.clear();
    for (const LsmFile& entry : CurrentManifest().files) {
      if (entry.last < time || entry.first > time) continue;
      const std::string path = JoinPath(folder_, entry.name);
      const ParquetFile file(storage_->Open(path));
      const ArrayPtr times = ReadColumn(file, kTime, path);
      const ArrayPtr contents = ReadColumn(file, kMetadata, path);
      for (int64_t row = 0; row < times->length(); ++row) {
        contents_.emplace(Cell(times, row), Cell(contents, row));
      }
    }
  }

  Columns ToColumns(const Timeline& active, std::span<const Instant> instants) {
    std::array<arrow::StringBuilder, kMetadata> texts;
    std::array<arrow::BinaryBuilder, 2> contents;
    for (const Instant& instant : instants) {
      Check(texts[kTime].Append(instant.time));
      Check(texts[kCompletion].Append(instant.completion_time));
      Check(texts[kAction].Append(ActionName(instant.action)));
      const auto append = [&](arrow::BinaryBuilder& column, InstantState state) {
        const auto bytes = ReadFileIfExists(*storage_, active.PathOf(instant, state));
        Check(bytes && !bytes->empty() ? column.Append(*bytes) : column.AppendNull());
      };
      append(contents[0], InstantState::kCompleted);
      append(contents[1], InstantState::kRequested);
    }
    return {Unwrap(texts[kTime].Finish()), Unwrap(texts[kCompletion].Finish()),
            Unwrap(texts[kAction].Finish()), Unwrap(contents[0].Finish()),
            Unwrap(contents[1].Finish())};
  }

  LsmFile Write(const Columns& columns, const std::string& first, const std::string& last,
                int level) {
    const int64_t rows = columns[kTime]->length();
    arrow::ArrayVector arrays(columns.begin(), columns.end());
    arrays.push_back(RepeatValue(int64_t{1}, arrow::int32(), rows));
    const auto bytes =
        EncodeParquet(*arrow::RecordBatch::Make(FileSchema(), rows, arrays),
                      {.without_statistics = {"metadata", "plan"}},
                      {{"parquet.avro.schema", TimelineSchema("HoodieLSMTimelineInstant")}});
    LsmFile file{fmt::format("{}_{}_{}.parquet", first, last, level), bytes->size(), first, last,
                 level};
    storage_->Put(JoinPath(folder_, file.name), std::string_view(*bytes), Durability::kPowerLoss);
    return file;
  }

  /// Replaces the files of a full level by one of the next, and says whether it did.
  bool MergeLevel(std::vector<LsmFile>& files, int level) {
    const auto inputs = std::ranges::stable_partition(files, [&](const LsmFile& file) {
      return file.level != level || file.size_bytes > kLargestMergedBytes;
    });
    if (inputs.size() < kFilesPerLevel) return false;
    std::array<arrow::ArrayVector, kColumnCount> pieces;
    for (const LsmFile& input : inputs) {
      const std::string path = JoinPath(folder_, input.name);
      const ParquetFile file(storage_->Open(path));
      for (const Column column : {kTime, kCompletion, kAction, kMetadata, kPlan}) {
        pieces.at(column).push_back(ReadColumn(file, column, path));
      }
    }
    Columns merged;
    std::ranges::transform(pieces, merged.begin(),
                           [](const auto& arrays) { return Unwrap(arrow::Concatenate(arrays)); });
    LsmFile output = Write(merged, std::ranges::min(inputs, {}, &LsmFile::first).first,
                           std::ranges::max(inputs, {}, &LsmFile::last).last, level + 1);
    files.erase(inputs.begin(), files.end());
    files.push_back(std::move(output));
    return true;
  }

  /// What `previous` names stays until the next time, for those who are reading it.
  void Publish(const Manifest& manifest, const Manifest& previous) {
    nlohmann::json entries = nlohmann::json::array();
    std::set<std::string> kept = {JoinPath(folder_, kVersionFile), ManifestPath(manifest.version),
                                  ManifestPath(previous.version)};
    for (const LsmFile& file : previous.files) kept.insert(JoinPath(folder_, file.name));
    for (const LsmFile& file : manifest.files) {
      entries.push_back({{"fileName", file.name}, {"fileLen", file.size_bytes}});
      kept.insert(JoinPath(folder_, file.name));
    }
    storage_->Put(ManifestPath(manifest.version), nlohmann::json{{"files", entries}}.dump(),
                  Durability::kPowerLoss);
    storage_->Put(JoinPath(folder_, kVersionFile), std::to_string(manifest.version),
                  Durability::kPowerLoss);
    for (const FileInfo& file : storage_->List(folder_)) {
      const std::string path = JoinPath(folder_, file.name);
      const bool is_ours =
          file.name.starts_with(kManifestPrefix) || file.name.ends_with(".parquet");
      if (is_ours && !kept.contains(path)) storage_->Delete(path);
    }
  }

  std::shared_ptr<Storage> storage_;
  std::string folder_;
  std::map<std::string, std::string> contents_;
};

}  // namespace

std::unique_ptr<Archive> OpenLsmArchive(std::shared_ptr<Storage> storage, std::string folder) {
  return std::make_unique<LsmArchive>(std::move(storage), std::move(folder));
}

}  // namespace lakelet::hudi
