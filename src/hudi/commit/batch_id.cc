#include "hudi/commit/batch_id.h"

#include <algorithm>

#include <arrow/util/crc32.h>
#include <fmt/format.h>

#include "hudi/java_properties.h"

namespace lakelet::hudi {
namespace {

constexpr std::string_view kIdKey = "lakelet.batch.id";
constexpr std::string_view kStatementKey = "lakelet.batch.statement";
constexpr uint32_t kIndexFiles = 64;

/// The batch statement that settings or a commit's extra metadata name; empty if none.
std::string BatchOf(const Options& options) {
  const std::string id = GetOption(options, kIdKey);
  return id.empty() ? "" : fmt::format("{}/{}", id, GetOption(options, kStatementKey, "0"));
}

/// The index maps a batch statement to the last commit that set out to apply it, so that a new one
/// is recognised without reading the archive. Whether that commit happened is for the timeline.
std::string IndexPath(const TableState& table, std::string_view batch) {
  const uint32_t hash = arrow::internal::crc32(0, batch.data(), batch.size());
  return table.MetaPath(fmt::format(".aux/lakelet/batches/{}", hash % kIndexFiles));
}

Options ReadIndex(const TableState& table, const std::string& path) {
  return ParseJavaProperties(ReadFileIfExists(table.storage(), path).value_or(""), path);
}

}  // namespace

std::optional<std::string> FindAppliedBatch(const TableState& table) {
  const std::string batch = BatchOf(table.environment.settings);
  if (batch.empty()) return std::nullopt;
  const auto time = FindOption(ReadIndex(table, IndexPath(table, batch)), batch);
  const Timeline& timeline = table.timeline;
  if (!time || !timeline.IsCommitted(*time)) return std::nullopt;
  const std::vector<Instant> commits = timeline.IsArchived(*time)
                                           ? timeline.ArchivedCommits(*time)
                                           : std::vector{*timeline.Find(*time)};
  const bool applied = std::ranges::any_of(commits, [&](const Instant& commit) {
    return commit.time == *time && BatchOf(timeline.Metadata(commit).extra) == batch;
  });
  return applied ? time : std::nullopt;
}

void RecordBatch(const TableState& table, const TableLock& /*lock*/, const std::string& time,
                 CommitMetadata& metadata) {
  const Options& settings = table.environment.settings;
  const std::string batch = BatchOf(settings);
  if (batch.empty()) return;
  metadata.extra[std::string(kIdKey)] = GetOption(settings, kIdKey);
  metadata.extra[std::string(kStatementKey)] = GetOption(settings, kStatementKey, "0");
  const std::string path = IndexPath(table, batch);
  Options index = ReadIndex(table, path);
  index[batch] = time;
  table.storage().Put(path, FormatJavaProperties(index), Durability::kPowerLoss);
}

}  // namespace lakelet::hudi
