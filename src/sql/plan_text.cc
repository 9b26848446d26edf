#include "sql/plan_text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace lakelet::sql {
namespace {

using Json = nlohmann::ordered_json;

std::string FactText(const Json& fact) {
  if (fact.is_string()) return fact;
  if (!fact.is_array()) return fact.dump();
  std::vector<std::string> items;
  for (const Json& item : fact) items.push_back(FactText(item));
  return Join(items, ", ");
}

void AddOperators(const Json& operators, const std::string& indent,
                  std::vector<std::string>& lines) {
  for (const Json& node : operators) {
    lines.push_back(fmt::format("{}{}", indent, Trim(node.value("name", ""))));
    const Json facts = node.value("extra_info", Json::object());
    for (const auto& fact : facts.items()) {
      lines.push_back(fmt::format("{}  | {}={}", indent, fact.key(), FactText(fact.value())));
    }
    if (node.contains("children")) AddOperators(node["children"], indent + "  ", lines);
  }
}

}  // namespace

std::vector<std::string> PlanText(std::string_view json) {
  std::vector<std::string> lines;
  AddOperators(Json::parse(json), "", lines);
  return lines;
}

}  // namespace lakelet::sql
