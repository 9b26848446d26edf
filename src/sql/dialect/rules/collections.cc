// Arrays, maps, structs, JSON and generators.

#include "sql/dialect/rules/rules.h"

namespace lakelet::sql {
namespace {

constexpr auto kRules = std::to_array<RuleText>({
    {"array(T...)", "list_value($*)"},
    {"subscript(array, integral)", "list_extract($1, $2 + 1)"},
    {"subscript(value, value)", "$1[$2]"},
});

}  // namespace

std::span<const RuleText> CollectionRules() { return kRules; }

}  // namespace lakelet::sql
