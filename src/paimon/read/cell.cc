#include "paimon/read/cell.h"

#include <algorithm>

#include <arrow/array.h>
#include <arrow/buffer_builder.h>

#include "base/arrow_status.h"

namespace lakelet::paimon {

std::weak_ordering operator<=>(const Cell& a, const Cell& b) {
  if (a.is_nested != b.is_nested) return a.is_nested <=> b.is_nested;
  if (!a.is_nested) return Compare(a.value, b.value);
  return std::lexicographical_compare_three_way(a.items.begin(), a.items.end(), b.items.begin(),
                                                b.items.end());
}

Cell CellAt(const arrow::Array& array, int64_t row) {
  if (array.num_fields() == 0 || array.IsNull(row)) return {ValueAt(array, row)};
  std::vector<Cell> items;
  if (array.type_id() == arrow::Type::STRUCT) {
    for (const ArrayPtr& member : static_cast<const arrow::StructArray&>(array).fields())
      items.push_back(CellAt(*member, row));
  } else {
    const auto& lists = static_cast<const arrow::ListArray&>(array);
    for (int64_t item = lists.value_offset(row); item < lists.value_offset(row + 1); ++item) {
      items.push_back(CellAt(*lists.values(), item));
    }
  }
  return Cell::Nested(std::move(items));
}

ArrayPtr ArrayOfCells(std::vector<Cell> cells, const TypePtr& type) {
  if (type->num_fields() == 0) {
    std::vector<Value> values;
    values.reserve(cells.size());
    for (Cell& cell : cells) values.push_back(std::move(cell.value));
    return ArrayOfValues(values, type);
  }
  const bool is_struct = type->id() == arrow::Type::STRUCT;
  arrow::TypedBufferBuilder<bool> validity;
  std::vector<int32_t> offsets = {0};
  std::vector<std::vector<Cell>> children(type->num_fields());
  for (Cell& cell : cells) {
    Check(validity.Append(cell.is_nested));
    if (is_struct) cell.items.resize(children.size());
    for (size_t i = 0; i < cell.items.size(); ++i)
      children[is_struct ? i : 0].push_back(std::move(cell.items[i]));
    offsets.push_back(static_cast<int32_t>(children[0].size()));
  }
  const int64_t nulls = validity.false_count();
  const auto data = arrow::ArrayData::Make(
      type, std::ssize(cells), {nulls > 0 ? Unwrap(validity.Finish()) : nullptr}, nulls);
  if (!is_struct) data->buffers.push_back(arrow::Buffer::FromVector(std::move(offsets)));
  for (int i = 0; i < type->num_fields(); ++i) {
    data->child_data.push_back(
        ArrayOfCells(std::move(children[i]), type->field(i)->type())->data());
  }
  return arrow::MakeArray(data);
}

}  // namespace lakelet::paimon
