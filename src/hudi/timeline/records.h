#pragma once

// The Avro records of the timeline, as the JSON values of codec/avro/datum.h.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "base/options.h"

namespace lakelet::hudi {

/// The schema of one of Hudi's record types, such as `HoodieCleanerPlan`.
const std::string& TimelineSchema(std::string_view type);

/// A timeline file that holds one record.
std::string SerializeRecord(std::string_view type, const nlohmann::json& record);

/// The record in an Avro or JSON timeline file; null if the file is empty.
nlohmann::json ParseRecord(std::string_view bytes, std::string_view path);

// Releases differ in the fields that they write, so a member that is absent or null reads as
// null, empty or zero. One of another type throws Error (kCorrupt).
const nlohmann::json& Member(const nlohmann::json& record, std::string_view name);
std::string TextMember(const nlohmann::json& record, std::string_view name);
int64_t NumberMember(const nlohmann::json& record, std::string_view name);
std::vector<std::string> TextsMember(const nlohmann::json& record, std::string_view name);
Options MapMember(const nlohmann::json& record, std::string_view name);

}  // namespace lakelet::hudi
