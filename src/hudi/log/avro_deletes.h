#pragma once

// Delete blocks of version 3: one Avro value, a HoodieDeleteRecordList.

#include <string>

#include "hudi/log/stored_delete.h"

namespace lakelet::hudi {

/// The scale of every decimal in this encoding.
inline constexpr int32_t kAvroDeleteScale = 15;

void DecodeAvroDeletes(std::string_view bytes, const DeleteVisitor& visit);
std::string EncodeAvroDeletes(int64_t count, const DeleteAt& delete_at,
                              std::string_view partition_path);

}  // namespace lakelet::hudi
