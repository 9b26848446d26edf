#include "hudi/metadata/metadata_table.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "storage/path.h"

namespace lakelet::hudi {
namespace {

constexpr std::string_view kMetadataFolder = ".hoodie/metadata";
constexpr std::string_view kEndOfTime = "~";

}  // namespace

std::string MetadataTablePath(const TableState& data) {
  return JoinPath(data.base_path, kMetadataFolder);
}

MetadataTable::Listing MetadataTable::ListIndexes(const TableState& data,
                                                  std::span<const MetadataIndex> indexes) {
  Listing listing;
  for (const MetadataIndex index : indexes) {
    if (!HasIndex(data.config, index)) continue;
    const std::string folder = JoinPath(kMetadataFolder, IndexName(index));
    listing[index] =
        GroupFiles(data, folder, data.storage().List(JoinPath(data.base_path, folder)));
  }
  return listing;
}

MetadataTable::MetadataTable(TableState data, std::span<const MetadataIndex> indexes)
    : data_(std::move(data)),
      files_(ListIndexes(data_, indexes)),
      state_(LoadTable(data_.environment, MetadataTablePath(data_))) {
  for (const auto& [index, groups] : files_) {
    for (const auto& [file_id, files] : groups) {
      FileSlice slice = SliceAt(files, kEndOfTime);
      slice.partition = IndexName(index);
      slice.file_id = file_id;
      slices_[index].push_back(std::move(slice));
    }
  }
}

std::optional<MetadataTable> MetadataTable::OpenTrusted(const TableState& data,
                                                        std::span<const MetadataIndex> indexes) {
  if (!GetBoolOption(data.options, "hoodie.metadata.enable", true)) return std::nullopt;
  try {
    MetadataTable table(data, indexes);
    if (table.InStep()) return table;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): storage has the same answer.
  }
  return std::nullopt;
}

// A FileView would read every commit's metadata, and would drop a base file whose compaction was
// archived once Java has started a new index at instant zero.
FileSlice MetadataTable::SliceAt(const FileGroup& files, std::string_view time) const {
  const Timeline& timeline = state_.timeline;
  FileSlice slice;
  for (const BaseFile& base : files.bases) {
    const Instant* instant = timeline.Find(base.instant);
    const bool committed = instant != nullptr ? instant->completed()
                                              : !timeline.commits().empty() &&
                                                    base.instant < timeline.commits().back().time;
    if (committed && base.instant <= time && base.instant >= slice.base_instant) {
      slice.base = base;
      slice.base_instant = base.instant;
    }
  }
  // From version 8 a log joins the slice in whose time its commit completes.
  const auto joined = [&](const LogFile& log) -> std::string_view {
    const Instant* commit =
        state_.config.timeline_layout == 2 ? timeline.Find(log.instant) : nullptr;
    if (commit == nullptr) return log.instant;
    return commit->completed() ? std::string_view(commit->completion_time) : kEndOfTime;
  };
  for (const LogFile& log : files.logs) {
    if (joined(log) >= slice.base_instant) slice.logs.push_back(log);
  }
  std::ranges::sort(slice.logs, {}, [&](const LogFile& log) {
    return std::tuple(joined(log), log.version, std::string_view(log.write_token));
  });
  if (!slice.base && !slice.logs.empty()) slice.base_instant = slice.logs.front().instant;
  slice.next_log_instant = slice.logs.empty() ? slice.base_instant : slice.logs.back().instant;
  slice.next_log_version = slice.logs.empty() ? 1 : slice.logs.back().version + 1;
  return slice;
}

std::span<const FileSlice> MetadataTable::Slices(MetadataIndex index) const {
  const auto found = slices_.find(index);
  return found == slices_.end() ? std::span<const FileSlice>() : found->second;
}

std::span<const FileSlice> MetadataTable::Slices(MetadataIndex index,
                                                 std::string_view prefix) const {
  return std::ranges::equal_range(Slices(index), prefix, {}, [&](const FileSlice& slice) {
    return std::string_view(slice.file_id).substr(0, prefix.size());
  });
}

std::vector<std::string> MetadataTable::FilesSupersededAt(std::string_view time) const {
  std::vector<std::string> paths;
  for (const auto& [index, groups] : files_) {
    for (const auto& [file_id, files] : groups) {
      const FileSlice kept = SliceAt(files, time);
      if (!kept.base) continue;
      for (const LogFile& log : files.logs) {
        if (std::ranges::count(kept.logs, log.name, &LogFile::name) == 0) paths.push_back(log.path);
      }
      for (const BaseFile& base : files.bases) {
        if (base.instant < kept.base_instant) paths.push_back(base.path);
      }
    }
  }
  return paths;
}

std::vector<Instant> MetadataTable::Compactions() const {
  std::vector<Instant> compactions;
  for (const Instant& commit : state_.timeline.commits()) {
    if (commit.action == Action::kCommit) compactions.push_back(commit);
  }
  return compactions;
}

bool MetadataTable::IsValid(std::string_view time) const {
  const Instant* own = state_.timeline.Find(time);
  if (own != nullptr ? !own->completed() : !state_.timeline.IsArchived(time)) return false;
  if (const Instant* instant = data_.timeline.Find(time)) return instant->completed();
  // The data table has archived it or never had it, unless it began after that timeline was read.
  // Before version 8 the metadata table names its own instants by adding three digits to one.
  const auto known = data_.timeline.instants();
  return time.starts_with("0000") || (!known.empty() && time <= known.back().time + "999");
}

bool MetadataTable::InStep() const {
  const auto commits = state_.timeline.commits();
  if (commits.empty() || state_.config.timeline_layout != data_.config.timeline_layout)
    return false;
  const bool by_completion = state_.config.timeline_layout == 2;

  for (const Instant& instant : data_.timeline.instants()) {
    const bool changes_files = instant.is_write() || instant.action == Action::kClean ||
                               instant.action == Action::kRestore;
    if (!changes_files || !instant.completed()) continue;
    const Instant* twin = state_.timeline.Find(instant.time);
    const bool in_first = instant.time < commits.front().time ||
                          (by_completion && commits.front().time.starts_with("0000") &&
                           instant.completion_time <= commits.front().completion_time);
    if (twin != nullptr ? !twin->completed() : !in_first) return false;
  }

  const std::vector<Instant> compactions = Compactions();
  return compactions.empty() || std::ranges::none_of(commits, [&](const Instant& commit) {
           return commit.action == Action::kDeltaCommit && !IsValid(commit.time) &&
                  (by_completion ? commit.completion_time : commit.time) < compactions.back().time;
         });
}

GroupReader MetadataTable::Read(const FileSlice& slice) const {
  return {state_.storage(), slice, [&](std::string_view time) { return IsValid(time); }};
}

void MetadataTable::Lookup(std::span<const FileSlice> groups, std::vector<std::string> keys,
                           const RecordVisitor& visit) const {
  if (groups.empty()) return;
  std::ranges::sort(keys);
  std::map<size_t, std::vector<std::string>> by_group;
  for (std::string& key : keys) by_group[GroupOfKey(key, groups.size())].push_back(std::move(key));
  for (const auto& [group, wanted] : by_group) {
    Read(groups[group]).Find(wanted, hfile::Match::kExact, visit);
  }
}

}  // namespace lakelet::hudi
