// Java hashes the list of a key's hashed fields, which it parses back out of the key's text.

#include <algorithm>
#include <cstdint>

#include "hudi/keys/index.h"
#include "table/java_text.h"

namespace lakelet::hudi {
namespace {

constexpr size_t kNone = std::string_view::npos;

/// List.hashCode() of the values of the hashed fields.
class FieldsHash {
 public:
  explicit FieldsHash(const BucketIndex& index) : index_(index) {}

  void Add(std::string_view text) {
    hash_ = (hash_ * 31) + static_cast<uint32_t>(JavaHashCode(text));
    empty_ = false;
  }

  void AddField(std::string_view name, std::string_view value) {
    if (std::ranges::find(index_.hash_fields, name) == index_.hash_fields.end()) return;
    Add(value == "__null__" || value == "__empty__" ? "" : value);
  }

  [[nodiscard]] bool empty() const { return empty_; }
  [[nodiscard]] int Bucket() const { return static_cast<int>(hash_ & INT32_MAX) % index_.count; }

 private:
  const BucketIndex& index_;
  uint32_t hash_ = 1;
  bool empty_ = true;
};

void AddFields(FieldsHash& hash, std::string_view record_key) {
  std::string_view rest = record_key.find(',') == kNone ? "" : record_key;
  for (size_t colon = rest.find(':'); colon != kNone; colon = rest.find(':')) {
    // A value may hold colons and commas. It ends at the last comma before the next field's colon.
    const size_t next_colon = rest.find(':', rest.find(',', colon));
    const size_t end = next_colon == kNone ? rest.size() : rest.rfind(',', next_colon);
    hash.AddField(rest.substr(0, colon), rest.substr(colon + 1, end - colon - 1));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  if (hash.empty()) hash.Add(record_key);
}

void AddFieldsTheOlderWay(FieldsHash& hash, std::string_view record_key) {
  std::string_view rest = record_key.substr(0, record_key.find_last_not_of(',') + 1);
  while (!rest.empty()) {
    const std::string_view piece = rest.substr(0, rest.find(','));
    const size_t colon = piece.find(':');
    if (colon == kNone) {
      hash.Add(piece);
    } else {
      hash.AddField(piece.substr(0, colon), piece.substr(colon + 1));
    }
    rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
  }
}

}  // namespace

int BucketIndex::BucketOf(std::string_view record_key) const {
  FieldsHash hash(*this);
  if (older_hash && record_key.find(':') != kNone) {
    AddFieldsTheOlderWay(hash, record_key);
  } else {
    AddFields(hash, record_key);
  }
  return hash.Bucket();
}

}  // namespace lakelet::hudi
