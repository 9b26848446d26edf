#include "sql/dialect/settings.h"

#include <array>
#include <utility>

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "sql/dialect/kernels/datetimes.h"

namespace lakelet::sql {
namespace {

using Setting = std::pair<std::string_view, std::string_view>;

/// Spark 4's defaults, which are the only values that the dialect implements.
constexpr auto kFixedSettings = std::to_array<Setting>({
    {"spark.sql.ansi.doubleQuotedIdentifiers", "false"},
    {"spark.sql.caseSensitive", "false"},
    {"spark.sql.decimalOperations.allowPrecisionLoss", "true"},
    {"spark.sql.function.concatBinaryAsString", "false"},
    {"spark.sql.groupByOrdinal", "true"},
    {"spark.sql.legacy.allowNegativeScaleOfDecimal", "false"},
    {"spark.sql.legacy.castComplexTypesToString.enabled", "false"},
    {"spark.sql.legacy.charVarcharAsString", "false"},
    {"spark.sql.legacy.exponentLiteralAsDecimal.enabled", "false"},
    {"spark.sql.legacy.interval.enabled", "false"},
    {"spark.sql.legacy.setopsPrecedence.enabled", "false"},
    {"spark.sql.legacy.statisticalAggregate", "false"},
    {"spark.sql.legacy.timeParserPolicy", "CORRECTED"},
    {"spark.sql.mapKeyDedupPolicy", "EXCEPTION"},
    {"spark.sql.orderByOrdinal", "true"},
    {"spark.sql.parser.escapedStringLiterals", "false"},
    {"spark.sql.parser.quotedRegexColumnNames", "false"},
    {"spark.sql.storeAssignmentPolicy", "ANSI"},
    {"spark.sql.timestampType", "TIMESTAMP_LTZ"},
});

}  // namespace

void CheckDialectSetting(std::string_view key, std::string_view value) {
  for (const auto& [fixed_key, fixed_value] : kFixedSettings) {
    if (key == fixed_key && !EqualsIgnoreCase(Trim(value), fixed_value)) {
      Fail(ErrorKind::kUnsupported, "{}={} is not supported; expressions always behave as with {}",
           key, value, fixed_value);
    }
  }
}

std::string DuckZoneName(std::string_view zone) {
  constexpr int kHour = 3600;
  const auto offset = ZoneOffset(zone);
  if (!offset) return std::string(zone);
  if (*offset == 0) return "UTC";
  if (*offset % kHour != 0) {
    Fail(ErrorKind::kUnsupported,
         "The session time zone {} is not supported; name a region, such as Asia/Kolkata", zone);
  }
  // These names count westwards.
  return fmt::format("Etc/GMT{:+}", -*offset / kHour);
}

}  // namespace lakelet::sql
