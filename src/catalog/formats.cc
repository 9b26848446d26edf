#include "catalog/formats.h"

#include <array>

#include "base/text.h"
#include "hudi/format.h"
#include "paimon/format.h"

namespace lakelet {

std::span<const Format* const> Formats() {
  static const std::array kFormats = {&hudi::HudiFormat(), &paimon::PaimonFormat()};
  return kFormats;
}

const Format* FindFormat(std::string_view name) {
  for (const Format* format : Formats()) {
    if (EqualsIgnoreCase(format->name(), name)) return format;
  }
  return nullptr;
}

const Format* DetectFormat(Storage& storage, const std::string& location) {
  for (const Format* format : Formats()) {
    if (format->IsTable(storage, location)) return format;
  }
  return nullptr;
}

}  // namespace lakelet
