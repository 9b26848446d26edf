#include "table/ordering.h"

#include <arrow/array.h>

namespace lakelet {

Ordering::Ordering(std::vector<ArrayPtr> columns) : columns_(std::move(columns)) {
  if (columns_.size() != 1 || columns_[0]->null_count() != 0) return;
  const arrow::Type::type type = columns_[0]->type_id();
  if (type == arrow::Type::INT64 || type == arrow::Type::TIMESTAMP) {
    integers_ = columns_[0]->data()->GetValues<int64_t>(1);
  }
}

std::weak_ordering Ordering::CompareValues(int64_t row, const Ordering& other,
                                           int64_t other_row) const {
  for (size_t i = 0; i < columns_.size(); ++i) {
    const auto order = Compare(ValueAt(*columns_[i], row), ValueAt(*other.columns_[i], other_row));
    if (order != 0) return order;
  }
  return std::weak_ordering::equivalent;
}

}  // namespace lakelet
