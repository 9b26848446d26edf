#include "hudi/metadata/record.h"

#include <charconv>
#include <ranges>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "codec/avro/datum.h"
#include "hudi/metadata/column_stats.h"
#include "hudi/schema/meta_columns.h"

namespace lakelet::hudi {
namespace {

using nlohmann::json;

constexpr std::string_view kNamesField = "filesystemMetadata";
constexpr std::string_view kLocationField = "recordIndexMetadata";
constexpr size_t kUuidLength = 36;

json Field(std::string_view name, json type) { return {{"name", name}, {"type", std::move(type)}}; }

json Defaulted(std::string_view name, json type, json fallback) {
  return {{"name", name}, {"type", std::move(type)}, {"default", std::move(fallback)}};
}

json Optional(std::string_view name, json type) {
  return Defaulted(name, json::array({"null", std::move(type)}), nullptr);
}

json Record(std::string_view name, json::initializer_list_t fields) {
  return {{"type", "record"}, {"name", name}, {"fields", json::array(fields)}};
}

json StatsSchema(const json& text) {
  const json decimal = {
      {"type", "bytes"}, {"logicalType", "decimal"}, {"precision", 30}, {"scale", 15}};
  const json time = {{"type", "long"}, {"logicalType", "time-micros"}};
  const std::vector<std::pair<std::string, json>> wrapped = {{"Boolean", "boolean"},
                                                             {"Int", "int"},
                                                             {"Long", "long"},
                                                             {"Float", "float"},
                                                             {"Double", "double"},
                                                             {"Bytes", "bytes"},
                                                             {"String", text},
                                                             {"Date", "int"},
                                                             {"Decimal", decimal},
                                                             {"TimeMicros", time},
                                                             {"TimestampMicros", "long"},
                                                             {"LocalDate", "int"}};
  json wrappers = json::array({"null"});
  json wrapper_names = wrappers;
  for (const auto& [name, type] : wrapped) {
    wrappers.push_back(Record(name + "Wrapper", {Field("value", type)}));
    wrapper_names.push_back(name + "Wrapper");
  }
  wrappers.push_back(Record(
      "ArrayWrapper", {Optional("wrappedValues", {{"type", "array"}, {"items", wrapper_names}})}));
  wrapper_names.push_back("ArrayWrapper");
  return Record(
      "HoodieMetadataColumnStats",
      {Optional("fileName", text), Optional("columnName", text),
       Defaulted("minValue", wrappers, nullptr), Defaulted("maxValue", wrapper_names, nullptr),
       Optional("valueCount", "long"), Optional("nullCount", "long"), Optional("totalSize", "long"),
       Optional("totalUncompressedSize", "long"), Field("isDeleted", "boolean"),
       Defaulted("isTightBound", "boolean", false),
       Optional("valueType", Record("HoodieValueTypeInfo", {Field("typeOrdinal", "int"),
                                                            Optional("additionalInfo", text)}))});
}

json BuildSchema() {
  const json text = {{"type", "string"}, {"avro.java.string", "String"}};
  const json names = {{"type", "map"},
                      {"avro.java.string", "String"},
                      {"values", Record("HoodieMetadataFileInfo",
                                        {Field("size", "long"), Field("isDeleted", "boolean")})}};
  const json bloom_filter = Record("HoodieMetadataBloomFilter",
                                   {Field("type", text), Field("timestamp", text),
                                    Field("bloomFilter", "bytes"), Field("isDeleted", "boolean")});
  const json location =
      Record("HoodieRecordIndexInfo",
             {Optional("partitionName", text), Optional("fileIdHighBits", "long"),
              Optional("fileIdLowBits", "long"), Optional("fileIndex", "int"),
              Optional("fileId", text), Optional("instantTime", "long"),
              Defaulted("fileIdEncoding", "int", 0), Optional("position", "long")});
  json schema = Record(
      "HoodieMetadataRecord",
      {Field("key", text), Field("type", "int"), Field(kNamesField, json::array({"null", names})),
       Optional("BloomFilterMetadata", bloom_filter), Optional(kStatsField, StatsSchema(text)),
       Optional(kLocationField, location),
       Optional("SecondaryIndexMetadata",
                Record("HoodieSecondaryIndexInfo", {Field("isDeleted", "boolean")}))});
  schema["namespace"] = "org.apache.hudi.avro.model";
  return schema;
}

bool Has(const json& record, std::string_view field) {
  const auto found = record.find(field);
  return found != record.end() && !found->is_null();
}

void MergeNames(json& names, json changes) {
  for (const auto& [name, change] : changes.items()) {
    const auto known = names.find(name);
    if (change.at("isDeleted").get<bool>()) {
      names.erase(name);
    } else if (known == names.end() || known->at("size") < change.at("size")) {
      names[name] = std::move(change);
    }
  }
}

std::string FileIdText(uint64_t high, uint64_t low, int64_t number) {
  return fmt::format("{:08x}-{:04x}-{:04x}-{:04x}-{:012x}{}", high >> 32, (high >> 16) & 0xFFFF,
                     high & 0xFFFF, low >> 48, low & 0xFFFFFFFFFFFF,
                     number == -1 ? "" : fmt::format("-{}", number));
}

}  // namespace

const std::string& RecordSchemaJson() {
  static const std::string kJson = [] {
    json schema = BuildSchema();
    json& fields = schema["fields"];
    for (const std::string_view name : kMetaColumns | std::views::reverse) {
      fields.insert(fields.begin(), Optional(name, "string"));
    }
    return schema.dump();
  }();
  return kJson;
}

const std::string& CommitSchemaJson() {
  static const std::string kJson = BuildSchema().dump();
  return kJson;
}

const avro::SchemaRef& RecordSchema() {
  static const avro::SchemaRef kSchema = avro::ParseSchema(RecordSchemaJson());
  return kSchema;
}

std::string EncodeRecord(RecordType type, std::string_view field, json content) {
  json record = {{"key", ""}, {"type", static_cast<int>(type)}};
  record[field] = std::move(content);
  return avro::EncodeDatum(*RecordSchema(), record);
}

json MergeRecords(json older, json newer) {
  if (Has(newer, kNamesField)) {
    json names = Has(older, kNamesField) ? std::move(older[kNamesField]) : json::object();
    MergeNames(names, std::move(newer[kNamesField]));
    newer[kNamesField] = std::move(names);
  } else if (Has(newer, kStatsField)) {
    json& stats = newer[kStatsField];
    if (stats.at("isDeleted").get<bool>()) return nullptr;
    if (Has(older, kStatsField) && !stats.value("isTightBound", false)) {
      WidenStats(stats, older[kStatsField]);
    }
  }
  return newer;
}

std::string EncodeNames(RecordType type, const NameChanges& changes) {
  json names = json::object();
  for (const auto& [name, size] : changes) {
    names[name] = {{"size", size.value_or(0)}, {"isDeleted", !size}};
  }
  return EncodeRecord(type, kNamesField, std::move(names));
}

std::map<std::string, int64_t> NamesOf(const json& record) {
  std::map<std::string, int64_t> sizes;
  if (!Has(record, kNamesField)) return sizes;
  for (const auto& [name, file] : record[kNamesField].items()) sizes.emplace(name, file.at("size"));
  return sizes;
}

std::string EncodeLocation(const Location& location, int64_t written_millis) {
  const std::string_view id = location.file_id;
  std::string digits(id.substr(0, kUuidLength));
  std::erase(digits, '-');
  digits.resize(32, '0');
  uint64_t high = 0;
  uint64_t low = 0;
  std::from_chars(digits.data(), digits.data() + 16, high, 16);
  std::from_chars(digits.data() + 16, digits.data() + 32, low, 16);
  const int number = ParseNumber<int>(id.substr(std::min(id.size(), kUuidLength + 1))).value_or(-1);

  // An id that is a UUID with an optional number is stored as numbers, and any other as text.
  const bool packs = FileIdText(high, low, number) == id;
  return EncodeRecord(RecordType::kLocation, kLocationField,
                      {{"partitionName", location.partition},
                       {"fileIdHighBits", packs ? static_cast<int64_t>(high) : -1},
                       {"fileIdLowBits", packs ? static_cast<int64_t>(low) : -1},
                       {"fileIndex", packs ? number : -1},
                       {"fileId", packs ? "" : id},
                       {"instantTime", written_millis},
                       {"fileIdEncoding", packs ? 0 : 1}});
}

Location LocationOf(const json& record) {
  const json& info = record.at(kLocationField);
  if (info.value("fileIdEncoding", 0) != 0) return {info.at("partitionName"), info.at("fileId")};
  return {info.at("partitionName"),
          FileIdText(info.at("fileIdHighBits"), info.at("fileIdLowBits"), info.at("fileIndex"))};
}

}  // namespace lakelet::hudi
