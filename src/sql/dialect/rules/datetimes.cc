// Dates, timestamps and intervals.

#include "sql/dialect/rules/rules.h"

namespace lakelet::sql {
namespace {

constexpr auto kRules = std::to_array<RuleText>({
    // What the session's clocks, or those of a zone, show at an instant.
    {"local(ntz)", "CAST($1 AS TIMESTAMP)"},
    {"local(date)", "CAST($1 AS TIMESTAMP)"},
    {"local(TIMESTAMP)", "spark.local($1, spark.session_zone())"},
    {"local(timestamp, STRING)",
     "CASE WHEN known(lakelet_offset($2) IS NOT NULL) THEN spark.local_at($1, $2) WHEN "
     "known(lakelet_offset($2) IS NULL) THEN timezone($2, $1) WHEN lakelet_offset($2) IS NULL THEN "
     "timezone($2, $1) ELSE spark.local_at($1, $2) END"},
    {"local_at(value, value)",
     "make_timestamp(epoch_us($1) + CAST(lakelet_offset($2) AS BIGINT) * 1000000)"},

    // The instant at which they show a time. Where clocks go back, Spark takes the first and DuckDB
    // the second.
    {"instant(ntz)", "spark.instant(CAST($1 AS TIMESTAMP), spark.session_zone())"},
    {"instant(date)", "spark.instant(CAST($1 AS TIMESTAMP), spark.session_zone())"},
    {"instant(numeric)", "spark.timestamp_seconds($1)"},
    {"instant(value)", "CAST($1 AS TIMESTAMPTZ)"},
    {"instant(ntz, STRING)",
     "CASE WHEN known(lakelet_offset($2) IS NOT NULL) THEN spark.instant_at($1, $2) WHEN "
     "known(lakelet_offset($2) IS NULL) THEN spark.instant_in($1, $2) WHEN lakelet_offset($2) IS "
     "NULL THEN spark.instant_in($1, $2) ELSE spark.instant_at($1, $2) END"},
    {"instant_at(value, value)",
     "make_timestamptz(epoch_us($1) - CAST(lakelet_offset($2) AS BIGINT) * 1000000)"},
    {"instant_in(value, value)",
     "spark.first_showing($1, $2, make_timestamptz(epoch_us(timezone($2, $1 - to_days(1))) + "
     "86400000000))"},
    {"first_showing(value, value, value)",
     "CASE WHEN timezone($2, $3) = $1 THEN $3 ELSE timezone($2, $1) END"},
    {"instant_of_string(value, value)",
     "spark.instant(lakelet_convert($1, CAST(NULL AS TIMESTAMP), $2), "
     "coalesce(lakelet_zone_in($1), spark.session_zone()))"},
});

}  // namespace

std::span<const RuleText> DateTimeRules() { return kRules; }

}  // namespace lakelet::sql
