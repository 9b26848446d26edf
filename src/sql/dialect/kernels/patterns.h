#pragma once

// Java's regular expressions and Spark's JSON paths, as DuckDB spells them. What RE2 lacks, such as
// lookahead, RE2 refuses. What it would match differently is refused here, with Error
// (kUnsupported).

#include "sql/dialect/kernels/values.h"

namespace lakelet::sql {

/// With `only_tests`, a match may be longer than Java's: it takes in the line break that Java's `$`
/// stops before. Without, CheckSubject() must rule that case out.
std::string ToRe2(std::string_view pattern, bool only_tests);
std::string_view CheckSubject(std::string_view text, std::string_view pattern);

/// For finding every match. Java finds an empty match right after another match, and RE2 does not.
std::string ToRepeatableRe2(std::string_view pattern, bool matches_empty_text);

/// True if the pattern has this group. Otherwise throws Error (kInvalid).
bool CheckGroup(std::string_view pattern, int32_t group);

std::string ToRe2Replacement(std::string_view replacement);

/// Nothing for what is no path.
std::optional<std::string> ToDuckJsonPath(std::string_view path);

}  // namespace lakelet::sql
