#pragma once

// What the procedures of every format share.

#include <string_view>
#include <vector>

#include "base/options.h"
#include "base/value.h"

namespace lakelet {

/// Reads `key=value,key=value`, where a piece without a key continues the list that is the value
/// before. Throws Error (kInvalid), naming `argument`.
Options ParseOptionList(std::string_view argument, std::string_view text);

/// `columns` is `name:type,name:type`, with the types `text`, `long`, `int` and `bool`.
BatchPtr ProcedureResult(std::string_view columns, const std::vector<std::vector<Value>>& rows);

}  // namespace lakelet
