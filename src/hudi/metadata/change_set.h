#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "hudi/metadata/index.h"

namespace lakelet::hudi {

struct RecordChange {
  std::string key;
  /// Encoded in RecordSchema(), and shared by the keys of one location. Null deletes the key.
  std::shared_ptr<const std::string> record;
};

/// What one commit of the metadata table writes.
struct ChangeSet {
  /// The file groups that share keys among them: those of an index whose ids have this prefix.
  using Target = std::pair<MetadataIndex, std::string>;

  std::map<Target, std::vector<RecordChange>> changes;

  std::vector<RecordChange>& Of(MetadataIndex index) {
    return changes[{index, GroupPrefix(index)}];
  }

  void Put(MetadataIndex index, std::string key, std::string record) {
    Of(index).push_back({std::move(key), std::make_shared<const std::string>(std::move(record))});
  }

  void Delete(MetadataIndex index, std::string key) { Of(index).push_back({std::move(key)}); }
};

}  // namespace lakelet::hudi
