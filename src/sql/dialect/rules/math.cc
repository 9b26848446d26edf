// Functions of numbers. Arithmetic and rounding are in binding/arithmetic.cc.

#include "sql/dialect/rules/rules.h"

namespace lakelet::sql {
namespace {

constexpr auto kRules = std::to_array<RuleText>({
    {"floor(numeric)", "CAST(floor($1) AS BIGINT)"},
});

}  // namespace

std::span<const RuleText> MathRules() { return kRules; }

}  // namespace lakelet::sql
