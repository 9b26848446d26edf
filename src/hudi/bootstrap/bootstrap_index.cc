#include "hudi/bootstrap/bootstrap_index.h"

#include <array>

#include <arrow/util/uri.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "codec/avro/container.h"
#include "codec/hfile/reader.h"
#include "storage/path.h"

namespace lakelet::hudi {
namespace {

constexpr std::string_view kIndexFile =
    ".aux/.bootstrap/.fileids/00000000-0000-0000-0000-000000000000-0_1-0-1_00000000000001.hfile";

std::string TextAt(const nlohmann::json& record, const char* pointer) {
  const nlohmann::json::json_pointer place(pointer);
  return record.contains(place) && record[place].is_string() ? record[place].get<std::string>()
                                                             : "";
}

}  // namespace

std::string FindBootstrapSource(const TableState& table, std::string_view partition,
                                std::string_view file_id) {
  const std::string path = table.MetaPath(kIndexFile);
  const std::array keys = {fmt::format("part={};fileid={}", partition, file_id)};
  nlohmann::json entry;
  hfile::Reader(table.storage().Open(path), path)
      .Find(keys, hfile::Match::kExact, [&](std::string_view, std::string_view value) {
        for (nlohmann::json& record : avro::ReadContainer(value, path)) entry = std::move(record);
      });

  const std::string source =
      arrow::util::UriUnescape(TextAt(entry, "/bootstrapFileStatus/path/uri"));
  if (source.empty()) {
    Fail(ErrorKind::kCorrupt, "the bootstrap index {} has no source file for {}", path, keys[0]);
  }
  const std::string root = GetOption(table.options, "hoodie.bootstrap.base.path");
  const bool is_absolute = root.starts_with('/') || root.find(":/") != std::string::npos;
  if (!is_absolute) return NormalizeLocation(source);
  return JoinPath(JoinInside(NormalizeLocation(root), TextAt(entry, "/bootstrapPartitionPath")),
                  BaseName(source));
}

}  // namespace lakelet::hudi
