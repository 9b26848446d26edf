#pragma once

// Spark's type syntax, into the types of base/schema.h. Mistakes throw Error (kInvalid), and types
// that no table holds, such as INTERVAL, throw kUnsupported.

#include <string>
#include <string_view>

#include "base/schema.h"
#include "sql/dialect/token_cursor.h"

namespace lakelet::sql {

/// Reads one type, as a nullable field called `name`.
FieldPtr ParseType(TokenCursor& cursor, std::string name);

/// Reads text that is exactly one type.
FieldPtr ParseType(std::string_view text, std::string name);

/// Reads what follows a column's or struct member's name: `TYPE [NOT NULL] [COMMENT 'text']`.
FieldPtr ParseFieldDefinition(TokenCursor& cursor, std::string name);

/// Whether the token is the first word of a type that ParseType() knows.
bool StartsType(const Token& token);

}  // namespace lakelet::sql
