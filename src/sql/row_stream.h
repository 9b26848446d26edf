#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/schema.h"

namespace lakelet::sql {

/// The rows of a result, produced as they are asked for.
class RowStream {
 public:
  virtual ~RowStream() = default;

  [[nodiscard]] virtual SchemaPtr schema() const = 0;

  /// Null after the last batch. Throws Error if the query fails midway.
  virtual BatchPtr Next() = 0;
};

std::unique_ptr<RowStream> StreamOf(BatchPtr batch);

using TextRow = std::vector<std::optional<std::string>>;

/// A small result whose columns are all strings.
std::unique_ptr<RowStream> StreamOf(const std::vector<std::string>& columns,
                                    const std::vector<TextRow>& rows);

}  // namespace lakelet::sql
