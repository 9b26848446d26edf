#include "hudi/changes/row_json.h"

#include <cmath>

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/util/base64.h>
#include <nlohmann/json.hpp>

#include "base/arrow_status.h"
#include "base/value.h"
#include "table/java_text.h"

namespace lakelet::hudi {
namespace {

void AppendValue(std::string& out, const arrow::Array& column, int64_t row);

std::string Quoted(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <typename Number>
std::string RealText(Number value) {
  return std::isfinite(value) ? JavaText(value) : Quoted(JavaText(value));
}

std::string PrimitiveText(const Value& value, const arrow::DataType& type) {
  constexpr int64_t kMicrosPerSecond = 1'000'000;
  switch (type.id()) {
    case arrow::Type::BOOL:
      return std::get<bool>(value) ? "true" : "false";
    case arrow::Type::FLOAT:
      return RealText(static_cast<float>(std::get<double>(value)));
    case arrow::Type::DOUBLE:
      return RealText(std::get<double>(value));
    case arrow::Type::DECIMAL128:
      return JavaDecimalText(std::get<Int128>(value),
                             static_cast<const arrow::DecimalType&>(type).scale());
    case arrow::Type::STRING:
      return Quoted(std::get<std::string>(value));
    case arrow::Type::BINARY:
    case arrow::Type::FIXED_SIZE_BINARY:
      return Quoted(arrow::util::base64_encode(std::get<std::string>(value)));
    case arrow::Type::TIMESTAMP:
      return JavaDecimalText(
          Int128{std::get<int64_t>(value)} * kMicrosPerSecond / TicksPerSecond(type), 0);
    default:
      return std::to_string(std::get<int64_t>(value));
  }
}

void AppendStruct(std::string& out, const arrow::StructArray& column, int64_t row) {
  out += '{';
  for (int i = 0; i < column.num_fields(); ++i) {
    out.append(i > 0 ? "," : "").append(Quoted(column.type()->field(i)->name())).append(":");
    AppendValue(out, *column.field(i), row);
  }
  out += '}';
}

void AppendItems(std::string& out, const arrow::ListArray& column, int64_t row) {
  const auto* map = dynamic_cast<const arrow::MapArray*>(&column);
  out += map != nullptr ? '{' : '[';
  for (int64_t i = column.value_offset(row); i < column.value_offset(row + 1); ++i) {
    if (i > column.value_offset(row)) out += ',';
    if (map != nullptr) {
      // Avro's map keys are strings.
      AppendValue(out, *map->keys(), i);
      out += ':';
    }
    AppendValue(out, map != nullptr ? *map->items() : *column.values(), i);
  }
  out += map != nullptr ? '}' : ']';
}

void AppendValue(std::string& out, const arrow::Array& column, int64_t row) {
  if (column.IsNull(row)) {
    out += "null";
  } else if (column.type_id() == arrow::Type::STRUCT) {
    AppendStruct(out, static_cast<const arrow::StructArray&>(column), row);
  } else if (column.type_id() == arrow::Type::LIST || column.type_id() == arrow::Type::MAP) {
    AppendItems(out, static_cast<const arrow::ListArray&>(column), row);
  } else {
    out += PrimitiveText(ValueAt(column, row), *column.type());
  }
}

}  // namespace

ArrayPtr RowsAsJson(const arrow::Array& rows) {
  arrow::StringBuilder texts;
  std::string text;
  for (int64_t row = 0; row < rows.length(); ++row) {
    text.clear();
    AppendValue(text, rows, row);
    Check(rows.IsNull(row) ? texts.AppendNull() : texts.Append(text));
  }
  return Unwrap(texts.Finish());
}

}  // namespace lakelet::hudi
