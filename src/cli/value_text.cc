#include "cli/value_text.h"

#include <algorithm>
#include <cmath>

#include <arrow/array.h>
#include <arrow/util/base64.h>
#include <arrow/util/decimal.h>
#include <arrow/util/formatting.h>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "sql/dialect/kernels/numbers.h"

namespace lakelet::cli {
namespace {

using arrow::Type;

template <typename ArrowType>
const auto& As(const arrow::Array& array) {
  return static_cast<const typename arrow::TypeTraits<ArrowType>::ArrayType&>(array);
}

template <typename ArrowType>
void AppendFormatted(const arrow::Array& array, int64_t row, std::string& out) {
  arrow::internal::StringFormatter<ArrowType> format(array.type().get());
  format(As<ArrowType>(array).Value(row), [&](std::string_view text) { out += text; });
}

/// Arrow's own text has an exponent for small values.
void AppendDecimal(const arrow::Array& array, int64_t row, std::string& out) {
  const size_t scale = static_cast<const arrow::DecimalType&>(*array.type()).scale();
  std::string digits =
      arrow::Decimal128(As<arrow::Decimal128Type>(array).GetValue(row)).ToIntegerString();
  if (digits.starts_with('-')) {
    out += '-';
    digits.erase(0, 1);
  }
  if (digits.size() <= scale) digits.insert(0, scale + 1 - digits.size(), '0');
  if (scale > 0) digits.insert(digits.size() - scale, ".");
  out += digits;
}

void AppendTimestamp(const arrow::Array& array, int64_t row, std::string& out) {
  std::string text;
  AppendFormatted<arrow::TimestampType>(array, row, text);
  if (text.find('.') != std::string::npos) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  out += text;
}

void AppendPrimitive(const arrow::Array& array, int64_t row, std::string& out) {
  switch (array.type_id()) {
    case Type::BOOL:
      return AppendFormatted<arrow::BooleanType>(array, row, out);
    case Type::INT8:
      return AppendFormatted<arrow::Int8Type>(array, row, out);
    case Type::INT16:
      return AppendFormatted<arrow::Int16Type>(array, row, out);
    case Type::INT32:
      return AppendFormatted<arrow::Int32Type>(array, row, out);
    case Type::INT64:
      return AppendFormatted<arrow::Int64Type>(array, row, out);
    case Type::UINT8:
      return AppendFormatted<arrow::UInt8Type>(array, row, out);
    case Type::UINT16:
      return AppendFormatted<arrow::UInt16Type>(array, row, out);
    case Type::UINT32:
      return AppendFormatted<arrow::UInt32Type>(array, row, out);
    case Type::UINT64:
      return AppendFormatted<arrow::UInt64Type>(array, row, out);
    case Type::DATE32:
      return AppendFormatted<arrow::Date32Type>(array, row, out);
    case Type::TIMESTAMP:
      return AppendTimestamp(array, row, out);
    case Type::DECIMAL128:
      return AppendDecimal(array, row, out);
    case Type::FLOAT:
      out += sql::FloatText(As<arrow::FloatType>(array).Value(row));
      return;
    case Type::DOUBLE:
      out += sql::DoubleText(As<arrow::DoubleType>(array).Value(row));
      return;
    case Type::STRING:
    case Type::BINARY:
      out += As<arrow::BinaryType>(array).GetView(row);
      return;
    default:
      Fail(ErrorKind::kUnsupported, "cannot print a value of type {}", array.type()->ToString());
  }
}

/// The notations differ in their primitives and map keys, and share their brackets.
struct Notation {
  void (*primitive)(const arrow::Array&, int64_t, std::string&);
  bool keys_are_strings;
};

void AppendValue(const Notation& notation, const arrow::Array& array, int64_t row,
                 std::string& out);

template <typename AppendItem>
void AppendItems(std::string_view brackets, int64_t first, int64_t end, std::string& out,
                 const AppendItem& append) {
  out += brackets.front();
  for (int64_t i = first; i < end; ++i) {
    if (i > first) out += ',';
    append(i);
  }
  out += brackets.back();
}

void AppendKey(const Notation& notation, const arrow::Array& keys, int64_t row, std::string& out) {
  std::string key;
  AppendValue(notation, keys, row, key);
  if (notation.keys_are_strings && !key.starts_with('"')) {
    AppendJsonString(key, out);
  } else {
    out += key;
  }
  out += ':';
}

void AppendValue(const Notation& notation, const arrow::Array& array, int64_t row,
                 std::string& out) {
  if (array.IsNull(row)) {
    out += "null";
  } else if (array.type_id() == Type::LIST) {
    const auto& list = As<arrow::ListType>(array);
    AppendItems("[]", list.value_offset(row), list.value_offset(row + 1), out,
                [&](int64_t i) { AppendValue(notation, *list.values(), i, out); });
  } else if (array.type_id() == Type::MAP) {
    const auto& map = As<arrow::MapType>(array);
    AppendItems("{}", map.value_offset(row), map.value_offset(row + 1), out, [&](int64_t i) {
      AppendKey(notation, *map.keys(), i, out);
      AppendValue(notation, *map.items(), i, out);
    });
  } else if (array.type_id() == Type::STRUCT) {
    AppendItems("{}", 0, array.num_fields(), out, [&](int64_t i) {
      const int member = static_cast<int>(i);
      AppendJsonString(array.type()->field(member)->name(), out);
      out += ':';
      AppendValue(notation, *As<arrow::StructType>(array).field(member), row, out);
    });
  } else {
    notation.primitive(array, row, out);
  }
}

void AppendHiveMember(const arrow::Array& array, int64_t row, std::string& out) {
  const std::string_view quote = array.type_id() == Type::STRING ? "\"" : "";
  out += quote;
  AppendPrimitive(array, row, out);
  out += quote;
}

bool IsJsonLiteral(const arrow::Array& array, int64_t row) {
  const Type::type id = array.type_id();
  if (id == Type::FLOAT) return std::isfinite(As<arrow::FloatType>(array).Value(row));
  if (id == Type::DOUBLE) return std::isfinite(As<arrow::DoubleType>(array).Value(row));
  return id == Type::BOOL || id == Type::DECIMAL128 || arrow::is_integer(id);
}

void AppendJsonPrimitive(const arrow::Array& array, int64_t row, std::string& out) {
  if (IsJsonLiteral(array, row)) return AppendPrimitive(array, row, out);
  std::string text;
  AppendPrimitive(array, row, text);
  AppendJsonString(array.type_id() == Type::BINARY ? arrow::util::base64_encode(text) : text, out);
}

}  // namespace

void AppendHiveText(const arrow::Array& array, int64_t row, std::string& out) {
  if (array.IsNull(row)) {
    out += "NULL";
  } else if (arrow::is_nested(array.type_id())) {
    AppendValue({AppendHiveMember, false}, array, row, out);
  } else {
    AppendPrimitive(array, row, out);
  }
}

void AppendJson(const arrow::Array& array, int64_t row, std::string& out) {
  AppendValue({AppendJsonPrimitive, true}, array, row, out);
}

void AppendJsonString(std::string_view text, std::string& out) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {
    out.append("\"").append(text).append("\"");
  } else {
    out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

}  // namespace lakelet::cli
