#pragma once

// The primitives of Kryo 4's wire format.

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace lakelet::hudi::kryo {

uint64_t TakeVarint(ByteReader& in);
int64_t TakeSignedVarint(ByteReader& in);
/// As UTF-8. A null string is empty.
std::string TakeString(ByteReader& in);

void AppendVarint(std::string& out, uint64_t value);
void AppendSignedVarint(std::string& out, int64_t value);
/// Throws Error (kInvalid) unless `text` is UTF-8.
void AppendString(std::string& out, std::string_view text);

}  // namespace lakelet::hudi::kryo
