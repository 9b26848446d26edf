#include "hudi/log/avro_deletes.h"

#include <vector>

#include "base/bytes.h"
#include "codec/avro/binary.h"

namespace lakelet::hudi {
namespace {

// The branch after those of JavaType. For a whole ordering value it is the list of several fields'
// values, and inside that list it is one more kind of date.
constexpr size_t kExtraBranch = 12;

std::optional<std::string_view> TakeOptionalString(avro::Decoder& in) {
  if (in.Index(2) == 0) return std::nullopt;
  return in.Bytes();
}

void AppendOptionalString(std::string& out, std::string_view text) {
  avro::AppendLong(out, 1);
  avro::AppendBytes(out, text);
}

JavaValue TakeValue(avro::Decoder& in, size_t branch) {
  const JavaType type = branch == kExtraBranch ? JavaType::kDate : static_cast<JavaType>(branch);
  switch (type) {
    case JavaType::kNull:
      return {};
    case JavaType::kBoolean:
      return {type, in.Take(1)[0] != 0};
    case JavaType::kFloat:
      return {type, static_cast<double>(in.Real<float>())};
    case JavaType::kDouble:
      return {type, in.Real<double>()};
    case JavaType::kBytes:
    case JavaType::kString:
    case JavaType::kDecimal:
      return {type, std::string(in.Bytes()), kAvroDeleteScale};
    default:
      return {type, in.Long()};
  }
}

void AppendValue(std::string& out, const JavaValue& java) {
  avro::AppendLong(out, static_cast<int64_t>(java.type));
  switch (java.type) {
    case JavaType::kNull:
      return;
    case JavaType::kBoolean:
      return out.push_back(std::get<bool>(java.value) ? 1 : 0);
    case JavaType::kFloat:
      return AppendLittleEndian(out, static_cast<float>(std::get<double>(java.value)));
    case JavaType::kDouble:
      return AppendLittleEndian(out, std::get<double>(java.value));
    case JavaType::kBytes:
    case JavaType::kString:
    case JavaType::kDecimal:
      return avro::AppendBytes(out, std::get<std::string>(java.value));
    default:
      return avro::AppendLong(out, std::get<int64_t>(java.value));
  }
}

}  // namespace

void DecodeAvroDeletes(std::string_view bytes, const DeleteVisitor& visit) {
  avro::Decoder in(bytes);
  std::vector<JavaValue> ordering;
  in.Items([&] {
    const std::optional<std::string_view> key = TakeOptionalString(in);
    if (!key) Fail(ErrorKind::kCorrupt, "a delete has no key");
    TakeOptionalString(in);  // The partition path.
    ordering.clear();
    if (const size_t branch = in.Index(kExtraBranch + 1); branch != kExtraBranch) {
      ordering.push_back(TakeValue(in, branch));
    } else if (in.Index(2) == 1) {
      in.Items([&] { ordering.push_back(TakeValue(in, in.Index(kExtraBranch + 1))); });
    }
    visit({*key, ordering});
  });
  if (!in.rest().empty()) Fail(ErrorKind::kCorrupt, "it holds more deletes than it counts");
}

std::string EncodeAvroDeletes(int64_t count, const DeleteAt& delete_at,
                              std::string_view partition_path) {
  std::string out;
  if (count > 0) avro::AppendLong(out, count);
  for (int64_t i = 0; i < count; ++i) {
    const StoredDelete stored = delete_at(i);
    AppendOptionalString(out, stored.key);
    AppendOptionalString(out, partition_path);
    if (stored.ordering.size() == 1) {
      AppendValue(out, stored.ordering[0]);
      continue;
    }
    avro::AppendLong(out, kExtraBranch);
    avro::AppendLong(out, 1);  // The list is not null.
    avro::AppendLong(out, std::ssize(stored.ordering));
    for (const JavaValue& value : stored.ordering) AppendValue(out, value);
    avro::AppendLong(out, 0);
  }
  avro::AppendLong(out, 0);
  return out;
}

}  // namespace lakelet::hudi
