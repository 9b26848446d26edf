#include "hudi/metadata/group_reader.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <arrow/array/array_binary.h>
#include <arrow/io/memory.h>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "codec/avro/datum.h"
#include "hudi/log/delete_block.h"
#include "hudi/metadata/record.h"
#include "hudi/read/hfile_records.h"

namespace lakelet::hudi {
namespace {

using nlohmann::json;

/// Every block repeats the schema, which is slow to parse and nearly always the same.
avro::SchemaRef SchemaFor(std::string_view text) {
  if (text == RecordSchemaJson()) return RecordSchema();
  thread_local std::pair<std::string, avro::SchemaRef> last;
  if (!last.second || last.first != text) last = {std::string(text), avro::ParseSchema(text)};
  return last.second;
}

bool Matches(std::span<const std::string> keys, hfile::Match match, std::string_view key) {
  if (match == hfile::Match::kExact) return std::ranges::binary_search(keys, key);
  return std::ranges::any_of(keys, [&](const auto& prefix) { return key.starts_with(prefix); });
}

}  // namespace

GroupReader::GroupReader(Storage& storage, const FileSlice& slice, const IsVisible& is_visible)
    : lists_names_(slice.partition == IndexName(MetadataIndex::kFiles)) {
  if (slice.base) {
    hfile::Reader file(storage.Open(slice.base->path), slice.base->path);
    const avro::SchemaRef schema = SchemaFor(GetOption(file.info(), kHFileSchemaInfo));
    base_ = {.file = std::move(file), .schema = schema};
  }
  std::vector<std::string> paths;
  paths.reserve(slice.logs.size());
  for (const LogFile& log : slice.logs) paths.push_back(log.path);
  for (const LogBlock& block : LiveBlocks(storage, paths, is_visible)) {
    Layer& layer = logs_.emplace_back();
    if (block.type == BlockType::kDelete) {
      const ArrayPtr keys = ReadDeletes(block, {}).keys;
      for (const auto key : static_cast<const arrow::StringArray&>(*keys)) {
        layer.deleted.emplace_back(key.value_or(""));
      }
    } else if (block.type == BlockType::kHFile) {
      layer.file.emplace(std::make_shared<arrow::io::BufferReader>(block.ReadContent()),
                         block.path);
      layer.schema = SchemaFor(block.schema_json());
    } else {
      Fail(ErrorKind::kUnsupported, "{} holds metadata that is not in an HFile", block.path);
    }
  }
}

void GroupReader::VisitMerged(std::string_view key, const History& history,
                              const RecordVisitor& visit) {
  try {
    json record;
    for (const Version& version : history) {
      if (version.schema == nullptr) continue;
      record = MergeRecords(std::move(record), avro::DecodeDatum(*version.schema, version.bytes));
    }
    if (!record.is_null()) visit(key, record);
  } catch (const json::exception& error) {
    Fail(ErrorKind::kCorrupt, "the metadata record {} is malformed: {}", key, error.what());
  }
}

void GroupReader::VisitHistories(
    std::span<const std::string> keys, hfile::Match match,
    const std::function<void(std::string_view, const History&)>& visit) const {
  std::map<std::string, History, std::less<>> logged;
  for (const Layer& layer : logs_) {
    for (const std::string& key : layer.deleted) {
      if (Matches(keys, match, key)) logged[key] = {Version()};
    }
    if (!layer.file) continue;
    layer.file->Find(keys, match, [&](std::string_view key, std::string_view bytes) {
      logged[std::string(key)].push_back({layer.schema.get(), std::string(bytes)});
    });
  }

  auto next = logged.begin();
  if (base_ && base_->file) {
    base_->file->Find(keys, match, [&](std::string_view key, std::string_view bytes) {
      for (; next != logged.end() && next->first < key; ++next) visit(next->first, next->second);
      Version stored{base_->schema.get(), std::string(bytes)};
      if (next == logged.end() || next->first != key) {
        visit(key, {std::move(stored)});
      } else if (next->second.front().schema != nullptr) {
        next->second.insert(next->second.begin(), std::move(stored));
      }
    });
  }
  for (; next != logged.end(); ++next) visit(next->first, next->second);
}

void GroupReader::Find(std::span<const std::string> keys, hfile::Match match,
                       const RecordVisitor& visit) const {
  VisitHistories(keys, match, [&](std::string_view key, const History& history) {
    VisitMerged(key, history, visit);
  });
}

void GroupReader::ScanEncoded(const hfile::EntryVisitor& visit) const {
  const RecordVisitor encode = [&](std::string_view key, const json& record) {
    visit(key, avro::EncodeDatum(*RecordSchema(), record));
  };
  const auto pass_on = [&](std::string_view key, const History& history) {
    // Apart from lists of names, which may hold removals, what we wrote once needs no decoding.
    if (!lists_names_ && history.size() == 1 && history[0].schema == RecordSchema().get()) {
      visit(key, history[0].bytes);
    } else {
      VisitMerged(key, history, encode);
    }
  };
  VisitHistories(std::array{std::string()}, hfile::Match::kPrefix, pass_on);
}

}  // namespace lakelet::hudi
