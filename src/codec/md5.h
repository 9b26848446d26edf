#pragma once

#include <string>
#include <string_view>

namespace lakelet {

/// The 16 bytes of RFC 1321's digest. Formats use it to make keys; it protects nothing.
std::string Md5(std::string_view bytes);

}  // namespace lakelet
