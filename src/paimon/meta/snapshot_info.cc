#include "paimon/meta/snapshot_info.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "paimon/meta/json_file.h"

namespace lakelet::paimon {
namespace {

namespace chrono = std::chrono;

constexpr int kVersion = 3;
constexpr std::array<std::string_view, 4> kKinds = {"APPEND", "COMPACT", "OVERWRITE", "ANALYZE"};

using List = ManifestListRef SnapshotInfo::*;
constexpr std::array<std::pair<const char*, List>, 3> kLists = {
    {{"baseManifestList", &SnapshotInfo::base},
     {"deltaManifestList", &SnapshotInfo::delta},
     {"changelogManifestList", &SnapshotInfo::changelog}}};

using Text = std::string SnapshotInfo::*;
constexpr std::array<std::pair<const char*, Text>, 6> kTexts = {
    {{"uuid", &SnapshotInfo::uuid},
     {"indexManifest", &SnapshotInfo::index_manifest},
     {"commitUser", &SnapshotInfo::commit_user},
     {"statistics", &SnapshotInfo::statistics},
     {"operation", &SnapshotInfo::operation},
     {"writerVersion", &SnapshotInfo::writer_version}}};

using Count = std::optional<int64_t> SnapshotInfo::*;
constexpr std::array<std::pair<const char*, Count>, 5> kCounts = {
    {{"totalRecordCount", &SnapshotInfo::total_records},
     {"deltaRecordCount", &SnapshotInfo::delta_records},
     {"changelogRecordCount", &SnapshotInfo::changelog_records},
     {"watermark", &SnapshotInfo::watermark},
     {"nextRowId", &SnapshotInfo::next_row_id}}};

std::string SizeMember(const char* list) { return std::string(list) + "Size"; }

/// Jackson writes a LocalDateTime as year, month, day, hour and minute, and then the second and
/// the nanosecond unless they are zero.
TimePoint ParseDateTime(std::vector<int> parts) {
  parts.resize(7);
  return chrono::sys_days(chrono::year(parts[0]) / parts[1] / parts[2]) + chrono::hours(parts[3]) +
         chrono::minutes(parts[4]) + chrono::seconds(parts[5]) +
         chrono::milliseconds(parts[6] / 1'000'000);
}

std::vector<int64_t> DateTimeParts(TimePoint time) {
  const auto day = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss clock(time - day);
  return {static_cast<int>(date.year()),
          static_cast<unsigned>(date.month()),
          static_cast<unsigned>(date.day()),
          clock.hours().count(),
          clock.minutes().count(),
          clock.seconds().count(),
          clock.subseconds().count() * 1'000'000};
}

}  // namespace

std::string_view CommitKindText(CommitKind kind) { return kKinds.at(static_cast<size_t>(kind)); }

SnapshotInfo ParseSnapshot(std::string_view text, std::string_view path) {
  return ReadJsonFile(text, path, [](const Json& json) {
    const int version = Member<int>(json, "version").value_or(1);
    if (version > kVersion)
      Fail(ErrorKind::kUnsupported, "snapshot version {} is not supported", version);
    const auto kind_text = json.at("commitKind").get<std::string>();
    const auto* kind = std::ranges::find(kKinds, kind_text);
    if (kind == kKinds.end())
      Fail(ErrorKind::kUnsupported, "commit kind {} is not supported", kind_text);
    SnapshotInfo snapshot{.id = json.at("id").get<int64_t>(),
                          .schema_id = json.at("schemaId").get<int64_t>(),
                          .commit_identifier = json.at("commitIdentifier").get<int64_t>(),
                          .kind = static_cast<CommitKind>(kind - kKinds.begin()),
                          .time_millis = json.at("timeMillis").get<int64_t>(),
                          .properties = Member<Options>(json, "properties").value_or(Options())};
    for (const auto& [name, list] : kLists) {
      snapshot.*list = {Member<std::string>(json, name).value_or(""),
                        Member<int64_t>(json, SizeMember(name).c_str())};
    }
    if (snapshot.base.name.empty() || snapshot.delta.name.empty())
      Fail(ErrorKind::kCorrupt, "it lacks a manifest list");
    for (const auto& [name, member] : kTexts)
      snapshot.*member = Member<std::string>(json, name).value_or("");
    for (const auto& [name, member] : kCounts) snapshot.*member = Member<int64_t>(json, name);
    if (const auto parts = Member<std::vector<int>>(json, "tagCreateTime"))
      snapshot.tag_created = ParseDateTime(*parts);
    if (const auto seconds = Member<double>(json, "tagTimeRetained")) {
      snapshot.tag_retained = chrono::milliseconds(std::llround(*seconds * 1000));
    }
    return snapshot;
  });
}

std::string SerializeSnapshot(const SnapshotInfo& snapshot) {
  Json json = {{"version", kVersion}, {"id", snapshot.id}, {"schemaId", snapshot.schema_id}};
  for (const auto& [name, member] : kLists) {
    const ManifestListRef& list = snapshot.*member;
    if (!list.name.empty()) json[name] = list.name;
    if (list.size_bytes) json[SizeMember(name)] = *list.size_bytes;
  }
  for (const auto& [name, member] : kTexts) {
    if (!(snapshot.*member).empty()) json[name] = snapshot.*member;
  }
  json["commitIdentifier"] = snapshot.commit_identifier;
  json["commitKind"] = CommitKindText(snapshot.kind);
  json["timeMillis"] = snapshot.time_millis;
  // Paimon 0.9 expects this map.
  json["logOffsets"] = Json::object();
  for (const auto& [name, member] : kCounts) {
    if (const auto& count = snapshot.*member) json[name] = *count;
  }
  if (!snapshot.properties.empty()) json["properties"] = snapshot.properties;
  if (snapshot.tag_created) json["tagCreateTime"] = DateTimeParts(*snapshot.tag_created);
  if (snapshot.tag_retained)
    json["tagTimeRetained"] = chrono::duration<double>(*snapshot.tag_retained).count();
  return JsonFileText(json);
}

}  // namespace lakelet::paimon
