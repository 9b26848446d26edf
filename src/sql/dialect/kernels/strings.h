#pragma once

// Spark's string functions that DuckDB has no equal of. Positions count characters, from 1.

#include "sql/dialect/kernels/values.h"

namespace lakelet::sql {

/// The value that a VARCHAR(limit) column, or with `pad` a CHAR(limit) column, stores. Spaces at
/// the end give way; otherwise text that is too long is an error whose message `failure` ends.
std::string FitLength(std::string_view text, int32_t limit, bool pad, std::string_view failure);

std::string JoinTexts(const TextList& texts, std::string_view separator, std::string_view for_null);

}  // namespace lakelet::sql
