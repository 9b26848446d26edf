#include "hudi/schema/type_change.h"

#include <algorithm>
#include <array>

#include <arrow/type.h>

#include "base/text.h"

namespace lakelet::hudi {
namespace {

using arrow::Type;

/// How much a declared type such as SMALLINT or VARCHAR(9) lets into its stored type.
int64_t Capacity(const arrow::Field& field) {
  const std::string declared = FieldProperty(field, kDeclaredTypeKey).value_or("");
  if (declared == "TINYINT") return 1;
  if (declared == "SMALLINT") return 2;
  const size_t open = declared.find('(');
  if (open == std::string::npos) return INT64_MAX;
  return ParseNumber<int64_t>(declared.substr(open + 1, declared.size() - open - 2)).value_or(0);
}

TypeChange BetweenDecimals(const arrow::DecimalType& from, const arrow::DecimalType& to) {
  const bool wider =
      to.scale() >= from.scale() && to.precision() - to.scale() >= from.precision() - from.scale();
  return wider ? TypeChange::kNeedsHistory : TypeChange::kRefused;
}

}  // namespace

TypeChange ClassifyTypeChange(const arrow::Field& from, const arrow::Field& to) {
  if (SqlTypeName(from) == SqlTypeName(to)) return TypeChange::kRelabel;
  if (from.type()->num_fields() > 0) return TypeChange::kRefused;
  if (from.type()->Equals(to.type())) {
    return Capacity(to) >= Capacity(from) ? TypeChange::kRelabel : TypeChange::kRefused;
  }
  if (Capacity(to) != INT64_MAX) return TypeChange::kRefused;
  const Type::type source = from.type()->id();
  const Type::type target = to.type()->id();
  if (source == Type::DECIMAL128 && target == Type::DECIMAL128) {
    return BetweenDecimals(static_cast<const arrow::DecimalType&>(*from.type()),
                           static_cast<const arrow::DecimalType&>(*to.type()));
  }
  // Each of these is promoted to the later ones.
  constexpr std::array kLadder = {Type::INT32, Type::INT64, Type::FLOAT, Type::DOUBLE,
                                  Type::STRING};
  const auto* step = std::ranges::find(kLadder, source);
  if (std::find(step, kLadder.end(), target) != kLadder.end()) return TypeChange::kPromotion;
  const auto between = [&](Type::type other) {
    return std::minmax({source, target}) == std::minmax({Type::STRING, other});
  };
  if (between(Type::BINARY)) return TypeChange::kPromotion;
  if (between(Type::DATE32) || between(Type::DECIMAL128) ||
      (step != kLadder.end() && target == Type::DECIMAL128)) {
    return TypeChange::kNeedsHistory;
  }
  return TypeChange::kRefused;
}

}  // namespace lakelet::hudi
