// Aggregate and window functions.

#include "sql/dialect/rules/rules.h"

namespace lakelet::sql {
namespace {

constexpr auto kRules = std::to_array<RuleText>({
    {"sum(any)", "spark.sum_of(agg.sum(spark.summand($1)), agg.any_value(spark.null_like($1)))"},
    {"avg mean(any)",
     "spark.average_of(agg.avg(spark.summand($1)), agg.sum(spark.if_decimal($1)), agg.count($1), "
     "agg.any_value(spark.null_like($1)))"},
});

}  // namespace

std::span<const RuleText> AggregateRules() { return kRules; }

}  // namespace lakelet::sql
