#include "hudi/metadata/metadata_commit.h"

#include <algorithm>
#include <functional>
#include <utility>

#include <arrow/array/builder_binary.h>
#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <fmt/format.h>

#include "base/arrow_status.h"
#include "base/error.h"
#include "base/parallel.h"
#include "codec/hfile/writer.h"
#include "hudi/commit/instant_files.h"
#include "hudi/java_properties.h"
#include "hudi/log/delete_block.h"
#include "hudi/log/log_writer.h"
#include "hudi/metadata/record.h"
#include "hudi/read/hfile_records.h"
#include "storage/path.h"

namespace lakelet::hudi {
namespace {

/// A log of fewer records is not worth compressing: every lookup would have to unpack it.
constexpr size_t kRecordsWorthCompressing = 1000;

struct RoutedChanges {
  FileSlice slice;
  std::vector<RecordChange> changes;
};

size_t NewGroupCount(const TableState& data, const ChangeSet::Target& target) {
  if (target != ChangeSet::Target(MetadataIndex::kRecords, GroupPrefix(MetadataIndex::kRecords))) {
    return 1;
  }
  const int64_t older_setting =
      GetIntOption(data.options, "hoodie.metadata.record.index.min.filegroup.count", 10);
  return std::clamp<int64_t>(
      GetIntOption(data.options, "hoodie.metadata.global.record.level.index.min.filegroup.count",
                   older_setting),
      1, 9999);
}

/// One entry for each file group of each target. `table` is null while there is none yet.
std::vector<RoutedChanges> Route(const TableState& data, const MetadataTable* table,
                                 ChangeSet set) {
  std::vector<RoutedChanges> groups;
  for (auto& [target, changes] : set.changes) {
    const auto& [index, prefix] = target;
    const size_t first = groups.size();
    if (table != nullptr) {
      for (const FileSlice& slice : table->Slices(index, prefix)) groups.push_back({slice});
    }
    const size_t count =
        groups.size() > first ? groups.size() - first : NewGroupCount(data, target);
    while (groups.size() < first + count) {
      groups.push_back({{.partition = std::string(IndexName(index)),
                         .file_id = GroupId(prefix, groups.size() - first)}});
    }
    for (RecordChange& change : changes) {
      groups[first + GroupOfKey(change.key, count)].changes.push_back(std::move(change));
    }
    changes = {};
  }
  return groups;
}

/// Leaves one change for each key. A key that leaves one file group for another stays.
void SortChanges(std::vector<RecordChange>& changes) {
  std::ranges::sort(changes, {}, [](const RecordChange& change) {
    return std::pair<std::string_view, bool>(change.key, !change.record);
  });
  changes.erase(std::ranges::unique(changes, {}, &RecordChange::key).begin(), changes.end());
}

/// Differs between attempts, so that a reader never takes a new file for one that it listed.
std::string NewWriteToken(const TableState& state) {
  return fmt::format("0-1-{}", state.environment.random->Next() % 1'000'000'000);
}

WriteStat StatOf(const FileSlice& slice, std::string_view name, int64_t records, int64_t bytes) {
  return {.partition = slice.partition,
          .file_id = slice.file_id,
          .path = JoinPath(slice.partition, name),
          .previous_commit = slice.base_instant,
          .writes = records,
          .bytes_written = bytes,
          .file_size_bytes = bytes};
}

WriteStat WriteBaseFile(const TableState& state, const FileSlice& slice, const std::string& time,
                        const std::function<void(const hfile::EntryVisitor&)>& records) {
  const std::string name =
      FormatFileName(BaseFileName{slice.file_id, NewWriteToken(state), time, BaseFormat::kHFile});
  const auto out =
      state.storage().Create(JoinPath(JoinPath(state.base_path, slice.partition), name));
  hfile::Writer writer([&](std::string_view bytes) { Check(out->Write(bytes)); },
                       hfile::Compression::kGzip);
  int64_t count = 0;
  records([&](std::string_view key, std::string_view record) {
    writer.Add(key, record);
    ++count;
  });
  writer.Finish({{std::string(kHFileSchemaInfo), RecordSchemaJson()}});
  const int64_t size_bytes = Unwrap(out->Tell());
  Check(out->Close());
  return StatOf(slice, name, count, size_bytes);
}

std::shared_ptr<arrow::Buffer> EncodeLog(const TableState& state, const RoutedChanges& group,
                                         const std::string& time) {
  std::string records;
  hfile::Writer writer([&](std::string_view bytes) { records.append(bytes); },
                       group.changes.size() < kRecordsWorthCompressing ? hfile::Compression::kNone
                                                                       : hfile::Compression::kGzip);
  arrow::StringBuilder deleted;
  for (const RecordChange& change : group.changes) {
    if (change.record) {
      writer.Add(change.key, *change.record);
    } else {
      Check(deleted.Append(change.key));
    }
  }

  const auto out = Unwrap(arrow::io::BufferOutputStream::Create());
  NewBlock block{.type = BlockType::kHFile,
                 .table_version = state.config.version,
                 .instant = time,
                 .schema_json = RecordSchemaJson()};
  if (deleted.length() < std::ssize(group.changes)) {
    writer.Finish({{std::string(kHFileSchemaInfo), RecordSchemaJson()}});
    AppendBlock(*out, block, records);
  }
  if (deleted.length() > 0) {
    block.type = BlockType::kDelete;
    AppendBlock(*out, block,
                DeleteBlockContent({.keys = Unwrap(deleted.Finish())}, {}, group.slice.partition,
                                   state.config.version));
  }
  return Unwrap(out->Finish());
}

WriteStat LogStat(const TableState& state, const RoutedChanges& group, const std::string& time,
                  int64_t size_bytes) {
  const FileSlice& slice = group.slice;
  LogFileName log{.file_id = slice.file_id, .instant = time, .write_token = NewWriteToken(state)};
  if (state.config.timeline_layout < 2 && !slice.next_log_instant.empty()) {
    log.instant = slice.next_log_instant;
    log.version = slice.next_log_version;
  }
  const std::string name = FormatFileName(log);
  WriteStat stat = StatOf(slice, name, std::ssize(group.changes), size_bytes);
  stat.log_version = log.version;
  stat.base_file = slice.base ? slice.base->name : "";
  stat.log_files = {name};
  return stat;
}

CommitMetadata NewMetadata(std::string operation, size_t files) {
  return {.operation = std::move(operation),
          .stats = std::vector<WriteStat>(files),
          .extra = {{std::string(kSchemaKey), CommitSchemaJson()}}};
}

Instant Begin(TableState& state, const std::string& time, Action action, std::string_view requested,
              std::string_view inflight) {
  Instant instant{.time = time, .action = action, .requested_action = action};
  // Without its instant, a compaction's base file would come to pass for a committed one.
  WriteInstant(state, instant, InstantState::kRequested, requested,
               action == Action::kCompaction ? Durability::kPowerLoss : Durability::kProcessCrash);
  WriteInstant(state, instant, InstantState::kInflight, inflight);
  return instant;
}

std::string Serialize(const TableState& state, const CommitMetadata& metadata) {
  return SerializeCommitMetadata(metadata, Action::kDeltaCommit, state.config.timeline_layout);
}

Options MetadataProperties(const TableConfig& data) {
  const Options common = {
      {"hoodie.table.name", data.name + "_metadata"},
      {"hoodie.table.type", "MERGE_ON_READ"},
      {"hoodie.table.version", std::to_string(data.version)},
      {"hoodie.timeline.layout.version", std::to_string(data.timeline_layout)},
      {"hoodie.table.base.file.format", "HFILE"},
      {"hoodie.table.recordkey.fields", "key"},
      {"hoodie.populate.meta.fields", "false"},
      {"hoodie.datasource.write.drop.partition.columns", "false"},
      {"hoodie.compaction.payload.class", "org.apache.hudi.metadata.HoodieMetadataPayload"}};
  if (data.version < 8) {
    return Overlay(common, {{"hoodie.archivelog.folder", "archived"},
                            {"hoodie.table.keygenerator.class",
                             "org.apache.hudi.metadata.HoodieTableMetadataKeyGenerator"}});
  }
  return Overlay(common,
                 {{"hoodie.archivelog.folder", "history"},
                  {"hoodie.timeline.path", "timeline"},
                  {"hoodie.timeline.history.path", "history"},
                  {"hoodie.table.initial.version", std::to_string(data.version)},
                  {"hoodie.table.keygenerator.type", "HOODIE_TABLE_METADATA"},
                  {"hoodie.record.merge.mode", "CUSTOM"},
                  {"hoodie.record.merge.strategy.id", "00000000-0000-0000-0000-000000000000"}});
}

/// Before version 8, Java trusts a first commit whose time is a data instant's with this suffix.
std::string FirstTime(const TableState& data) {
  if (data.config.timeline_layout == 2) return "00000000000000000";
  std::string time = "00000000000000";
  for (const Instant& instant : data.timeline.instants()) {
    if (instant.completed()) time = instant.time;
  }
  return time + "010";
}

bool HoldsOnly(Storage& storage, const LogFile& log, const std::string& time) {
  const std::vector<LogBlock> blocks = ListBlocks(storage, log.path);
  const auto own = std::ranges::count(blocks, time, &LogBlock::instant);
  if (own > 0 && own < std::ssize(blocks)) {
    Fail(ErrorKind::kUnsupported, "{} holds the blocks of several commits", log.path);
  }
  return own > 0;
}

}  // namespace

void CreateMetadataTable(const TableState& data, ChangeSet content) {
  const Options properties = MetadataProperties(data.config);
  TableState state = EmptyTable(data.environment, MetadataTablePath(data), properties);
  const std::string time = FirstTime(data);
  Instant instant = Begin(state, time, Action::kDeltaCommit, "", "");

  std::vector<RoutedChanges> groups = Route(data, nullptr, std::move(content));
  for (const RoutedChanges& group : groups) {
    state.storage().PutIfAbsent(
        JoinPath(JoinPath(state.base_path, group.slice.partition), kPartitionMetadataFile),
        FormatJavaProperties({{"commitTime", time}, {"partitionDepth", "1"}}),
        Durability::kProcessCrash);
  }
  CommitMetadata metadata = NewMetadata("BULK_INSERT", groups.size());
  ParallelFor(groups.size(), [&](size_t i) {
    SortChanges(groups[i].changes);
    metadata.stats[i] = WriteBaseFile(state, groups[i].slice, time, [&](const auto& add) {
      for (const RecordChange& change : groups[i].changes) {
        if (change.record) add(change.key, *change.record);
      }
    });
  });
  // It must complete after all that it describes, even if the data table is ahead of the clock.
  for (const Instant& described : data.timeline.instants()) {
    if (described.completed())
      instant.completion_time = std::max(instant.completion_time, described.completion_time);
  }
  state.timeline = state.timeline.With(instant);
  WriteInstant(state, instant, InstantState::kCompleted, Serialize(state, metadata));
  WriteTableConfig(state.storage(), state.base_path, properties);
}

void AppendDeltaCommit(const MetadataTable& table, const std::string& time, ChangeSet changes) {
  TableState state = table.state();
  std::vector<RoutedChanges> groups = Route(table.data(), &table, std::move(changes));
  std::erase_if(groups, [](const RoutedChanges& group) { return group.changes.empty(); });

  CommitMetadata metadata = NewMetadata("UPSERT_PREPPED", groups.size());
  std::vector<std::shared_ptr<arrow::Buffer>> logs(groups.size());
  ParallelFor(groups.size(), [&](size_t i) {
    SortChanges(groups[i].changes);
    logs[i] = EncodeLog(state, groups[i], time);
    metadata.stats[i] = LogStat(state, groups[i], time, logs[i]->size());
  });

  // Java finds the logs of an unfinished commit through its inflight file.
  const std::string content = Serialize(state, metadata);
  Instant instant = Begin(state, time, Action::kDeltaCommit, "", content);
  ParallelFor(groups.size(), [&](size_t i) {
    state.storage().Put(JoinPath(state.base_path, metadata.stats[i].path),
                        std::string_view(*logs[i]), Durability::kPowerLoss);
  });
  WriteInstant(state, instant, InstantState::kCompleted, content);
}

void CompactMetadataTable(const MetadataTable& table, const std::string& time) {
  TableState state = table.state();
  std::vector<FileSlice> slices;
  CompactionPlan plan;
  for (const MetadataIndex index : kMetadataIndexes) {
    for (const FileSlice& slice : table.Slices(index)) {
      if (slice.logs.empty()) continue;
      slices.push_back(slice);
      plan.slices.push_back({.partition = slice.partition,
                             .file_id = slice.file_id,
                             .base_instant = slice.base_instant,
                             .base_file = slice.base ? slice.base->name : ""});
      for (const LogFile& log : slice.logs) plan.slices.back().log_files.push_back(log.name);
    }
  }

  Instant instant = Begin(state, time, Action::kCompaction, SerializeCompactionPlan(plan), "");
  CommitMetadata metadata = NewMetadata("COMPACT", slices.size());
  metadata.compacted = true;
  ParallelFor(slices.size(), [&](size_t i) {
    metadata.stats[i] = WriteBaseFile(
        state, slices[i], time, [&](const auto& add) { table.Read(slices[i]).ScanEncoded(add); });
  });
  WriteInstant(state, instant, InstantState::kCompleted, Serialize(state, metadata));
}

void RemoveDeltaCommit(const MetadataTable& table, const Instant& commit) {
  const TableState& state = table.state();
  RemoveInstant(state, commit, InstantState::kCompleted);
  for (const MetadataIndex index : kMetadataIndexes) {
    for (const FileSlice& slice : table.Slices(index)) {
      for (const LogFile& log : slice.logs) {
        if (state.config.timeline_layout == 2 ? log.instant == commit.time
                                              : HoldsOnly(state.storage(), log, commit.time)) {
          state.storage().Delete(log.path);
        }
      }
    }
  }
  RemoveInstant(state, commit);
}

}  // namespace lakelet::hudi
