#include "catalog/named_catalogs.h"

#include "base/error.h"
#include "base/text.h"
#include "catalog/warehouse.h"
#include "paimon/format.h"
#include "storage/path.h"

namespace lakelet {
namespace {

constexpr std::string_view kPaimonClass = "org.apache.paimon.spark.SparkCatalog";

struct CatalogKey {
  std::string catalog;
  /// Empty for the key that names the catalog's class.
  std::string option;
};

std::optional<CatalogKey> ParseKey(std::string_view key) {
  constexpr std::string_view kPrefix = "spark.sql.catalog.";
  if (!EqualsIgnoreCase(key.substr(0, kPrefix.size()), kPrefix)) return std::nullopt;
  const std::string rest = ToLower(key.substr(kPrefix.size()));
  const size_t dot = rest.find('.');
  return CatalogKey{rest.substr(0, dot), dot == std::string::npos ? "" : rest.substr(dot + 1)};
}

}  // namespace

std::set<std::string> CatalogNames(const Options& settings) {
  std::set<std::string> names = {std::string(kSessionCatalog), "paimon"};
  for (const auto& [key, value] : settings) {
    if (const auto parsed = ParseKey(key); parsed && parsed->option.empty() && !value.empty())
      names.insert(parsed->catalog);
  }
  return names;
}

std::unique_ptr<Catalog> OpenCatalog(const Environment& environment, const std::string& warehouse,
                                     std::string_view name) {
  WarehouseLayout layout{.name = ToLower(name), .folder = warehouse};
  if (!CatalogNames(environment.settings).contains(layout.name)) return nullptr;
  if (layout.name == kSessionCatalog) return OpenWarehouse(environment.storage, std::move(layout));
  layout.format = &paimon::PaimonFormat();
  for (const auto& [key, value] : environment.settings) {
    const auto parsed = ParseKey(key);
    if (parsed && parsed->catalog == layout.name && parsed->option == "warehouse" && !value.empty())
      layout.folder = NormalizeLocation(value);
  }
  return OpenWarehouse(environment.storage, std::move(layout));
}

void CheckCatalogSetting(std::string_view key, std::string_view value) {
  const auto parsed = ParseKey(key);
  if (!parsed || value.empty()) return;
  const auto& [catalog, option] = *parsed;
  if (option.empty() && catalog != kSessionCatalog && value != kPaimonClass) {
    Fail(ErrorKind::kUnsupported,
         "the setting {}={} is not supported; a catalog's class must be {}", key, value,
         kPaimonClass);
  }
  if (option == "metastore" && !EqualsIgnoreCase(value, "filesystem")) {
    Fail(ErrorKind::kUnsupported,
         "the setting {}={} is not supported; the metastore must be filesystem", key, value);
  }
  const bool moves_default =
      (option == "defaultdatabase" || option == "default-database") && value != kDefaultDatabase;
  if (moves_default || option.starts_with("table-default.") ||
      (option == "warehouse" && catalog == kSessionCatalog)) {
    Fail(ErrorKind::kUnsupported, "the setting {} would change results and is not supported", key);
  }
  if (option == "warehouse") NormalizeLocation(value);
}

}  // namespace lakelet
