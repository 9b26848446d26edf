#include "hudi/view/file_name.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/text.h"

namespace lakelet::hudi {
namespace {

/// In the order of BaseFormat.
constexpr std::array<std::string_view, 3> kExtensions = {"parquet", "orc", "hfile"};

/// Removes the last `separator` and what follows it, and returns the latter.
std::optional<std::string_view> TakeLast(std::string_view& text, char separator) {
  const size_t at = text.rfind(separator);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view last = text.substr(at + 1);
  text = text.substr(0, at);
  return last;
}

bool ConsistsOf(const std::optional<std::string_view>& text, std::string_view characters) {
  return text && !text->empty() && text->find_first_not_of(characters) == std::string_view::npos;
}

constexpr std::string_view kDigits = "0123456789";

}  // namespace

std::optional<BaseFileName> ParseBaseFileName(std::string_view name) {
  if (name.starts_with('.')) return std::nullopt;
  const auto* extension = std::ranges::find(kExtensions, TakeLast(name, '.').value_or(""));
  const auto instant = TakeLast(name, '_');
  const auto token = TakeLast(name, '_');
  if (extension == kExtensions.end() || !ConsistsOf(instant, kDigits) || !token) {
    return std::nullopt;
  }
  return BaseFileName{std::string(name), std::string(*token), std::string(instant.value_or("")),
                      static_cast<BaseFormat>(extension - kExtensions.begin())};
}

std::optional<LogFileName> ParseLogFileName(std::string_view name) {
  if (!name.starts_with('.') || name.starts_with("..")) return std::nullopt;
  name.remove_prefix(1);
  LogFileName log;
  log.is_cdc = name.ends_with(".cdc");
  if (log.is_cdc) name.remove_suffix(4);
  std::string_view version = TakeLast(name, '.').value_or("");
  if (const auto token = TakeLast(version, '_')) {
    if (!ConsistsOf(token, "0123456789-")) return std::nullopt;
    log.write_token = *token;
  }
  const auto number = ParseNumber<int>(version);
  if (!number || TakeLast(name, '.') != "log") return std::nullopt;
  const auto instant = TakeLast(name, '_');
  if (!ConsistsOf(instant, kDigits)) return std::nullopt;
  log.file_id = name;
  log.instant = instant.value_or("");
  log.version = *number;
  return log;
}

std::string FormatFileName(const BaseFileName& name) {
  return fmt::format("{}_{}_{}.{}", name.file_id, name.write_token, name.instant,
                     kExtensions.at(static_cast<size_t>(name.format)));
}

std::string FormatFileName(const LogFileName& name) {
  return fmt::format(".{}_{}.log.{}_{}{}", name.file_id, name.instant, name.version,
                     name.write_token, name.is_cdc ? ".cdc" : "");
}

}  // namespace lakelet::hudi
