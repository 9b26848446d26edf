#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "codec/avro/schema.h"
#include "codec/hfile/reader.h"
#include "hudi/log/log_file.h"
#include "hudi/metadata/index.h"
#include "hudi/view/file_slice.h"

namespace lakelet::hudi {

/// Receives a key with its merged record.
using RecordVisitor = std::function<void(std::string_view key, const nlohmann::json& record)>;

/// One file slice of the metadata table, with its logs merged into its base file. Thread-safe.
class GroupReader {
 public:
  GroupReader(Storage& storage, const FileSlice& slice, const IsVisible& is_visible);

  /// Visits, in key order, the records that match `keys`, which are sorted. The empty prefix
  /// matches all.
  void Find(std::span<const std::string> keys, hfile::Match match,
            const RecordVisitor& visit) const;

  /// Visits every record in key order, encoded in RecordSchema(). Holds the logs in memory.
  void ScanEncoded(const hfile::EntryVisitor& visit) const;

 private:
  /// An HFile, or else the keys of a delete block.
  struct Layer {
    std::optional<hfile::Reader> file;
    avro::SchemaRef schema;
    std::vector<std::string> deleted;
  };

  /// One write of a key. Without a schema it is a delete, and nothing precedes it.
  struct Version {
    const avro::Schema* schema = nullptr;
    std::string bytes;
  };
  using History = std::vector<Version>;

  static void VisitMerged(std::string_view key, const History& history, const RecordVisitor& visit);
  void VisitHistories(std::span<const std::string> keys, hfile::Match match,
                      const std::function<void(std::string_view, const History&)>& visit) const;

  std::optional<Layer> base_;
  std::vector<Layer> logs_;
  bool lists_names_;
};

}  // namespace lakelet::hudi
