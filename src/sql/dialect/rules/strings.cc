// Functions of strings and binary values.

#include "sql/dialect/rules/rules.h"

namespace lakelet::sql {
namespace {

constexpr auto kRules = std::to_array<RuleText>({
    {"concat ||(array...)", "list_concat($*)"},
});

}  // namespace

std::span<const RuleText> StringRules() { return kRules; }

}  // namespace lakelet::sql
