#pragma once

// Delete blocks of versions 1 and 2: a Java array of HoodieKey or of DeleteRecord, as Kryo 4
// serializes it. Only those classes and the stock ordering values are understood; any other class
// throws Error (kUnsupported), naming it.

#include <string>

#include "hudi/log/stored_delete.h"

namespace lakelet::hudi {

void DecodeKryoDeletes(std::string_view bytes, const DeleteVisitor& visit);

/// Writes version 2. Each delete has one ordering value.
std::string EncodeKryoDeletes(int64_t count, const DeleteAt& delete_at,
                              std::string_view partition_path);

}  // namespace lakelet::hudi
