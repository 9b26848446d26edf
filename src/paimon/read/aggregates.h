#pragma once

// The functions that `fields.NAME.aggregate-function` names.

#include <functional>
#include <optional>
#include <string>

#include "base/options.h"
#include "paimon/read/cell.h"

namespace lakelet::paimon {

/// The functions that only choose one of their inputs.
enum class Choice : uint8_t {
  kLast,
  kLastNonNull,
  kFirst,
  kFirstNonNull,
  /// The last, even if that is a retraction.
  kAny,
};

struct Aggregate {
  /// Takes the result so far and an input. Either may be null.
  using Step = std::function<Cell(Cell, Cell)>;

  std::string name;
  /// If set, the steps are not.
  std::optional<Choice> choice;
  Step add;
  /// Empty if the function cannot take a value back.
  Step retract;
  bool ignores_retractions = false;
  /// An input from an older version is added as a newer one is, not put before the result.
  bool ignores_order = false;
};

/// Throws Error (kUnsupported) for a function that is unknown or does not suit the field.
Aggregate MakeAggregate(const std::string& name, const arrow::Field& field, const Options& options);

/// The value of `fields.NAME.<option>`.
std::string FieldOption(const Options& options, const arrow::Field& field, std::string_view option,
                        std::string_view fallback = "");

/// Those of MakeAggregate() that work on arrays and maps. Nothing for another name or type.
std::optional<Aggregate> MakeCollectionAggregate(const std::string& name, const arrow::Field& field,
                                                 const Options& options);

/// A step that leaves the other side as it is if one is null.
Aggregate::Step SkippingNulls(Aggregate::Step step);

}  // namespace lakelet::paimon
