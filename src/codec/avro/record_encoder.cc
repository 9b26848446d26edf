#include "codec/avro/record_encoder.h"

#include <algorithm>

#include <arrow/array.h>
#include <arrow/record_batch.h>

#include "base/arrow_status.h"
#include "base/bytes.h"
#include "codec/avro/arrow_schema.h"
#include "codec/avro/binary.h"

namespace lakelet::avro {
namespace {

/// A column and the type to write it as.
struct Input {
  std::string name;  ///< For messages.
  const Schema& schema;
  ArrayPtr column;

  template <typename Array>
  [[nodiscard]] std::shared_ptr<Array> As() const {
    return std::static_pointer_cast<Array>(column);
  }
};

RowEncoder Encoder(const Input& input);

[[noreturn]] void Misfit(const std::string& name, std::string_view what) {
  Fail(ErrorKind::kInvalid, "Avro field '{}' cannot hold {}", name, what);
}

template <typename Number>
RowEncoder Integers(const Input& input) {
  return [column = input.column, values = input.column->data()->GetValues<Number>(1)](
             int64_t row, std::string& out) { AppendLong(out, values[row]); };
}

RowEncoder IntegerEncoder(const Input& input) {
  switch (input.column->type()->byte_width()) {
    case sizeof(int8_t):
      return Integers<int8_t>(input);
    case sizeof(int16_t):
      return Integers<int16_t>(input);
    case sizeof(int32_t):
      return Integers<int32_t>(input);
    default:
      return Integers<int64_t>(input);
  }
}

/// Floats, doubles and fixed are the bytes that Arrow holds.
RowEncoder VerbatimEncoder(const Input& input) {
  const int64_t width = input.column->type()->byte_width();
  return [column = input.column, width](int64_t row, std::string& out) {
    const arrow::ArrayData& data = *column->data();
    out.append(data.GetValues<char>(1, (data.offset + row) * width), width);
  };
}

RowEncoder DecimalEncoder(const Input& input) {
  return [input, column = input.As<arrow::Decimal128Array>()](int64_t row, std::string& out) {
    std::array<char, arrow::Decimal128Type::kByteWidth> big_endian{};
    std::ranges::reverse_copy(column->GetView(row), big_endian.begin());
    const std::string_view bytes = ShortestInteger({big_endian.data(), big_endian.size()});
    if (input.schema.kind == Kind::kBytes) return AppendBytes(out, bytes);
    if (bytes.size() > input.schema.size_bytes) Misfit(input.name, column->FormatValue(row));
    out.append(input.schema.size_bytes - bytes.size(),
               static_cast<int8_t>(bytes[0]) < 0 ? '\xff' : '\0');
    out.append(bytes);
  };
}

RowEncoder EnumEncoder(const Input& input) {
  return [input, column = input.As<arrow::StringArray>()](int64_t row, std::string& out) {
    const auto found = std::ranges::find(input.schema.symbols, column->GetView(row));
    if (found == input.schema.symbols.end()) Misfit(input.name, column->GetView(row));
    AppendLong(out, found - input.schema.symbols.begin());
  };
}

RowEncoder VectorEncoder(const Input& input) {
  const auto list = input.As<arrow::ListArray>();
  return [input, list, element = VerbatimEncoder({input.name, input.schema, list->values()})](
             int64_t row, std::string& out) {
    const size_t start = out.size();
    for (int64_t i = list->value_offset(row); i < list->value_offset(row + 1); ++i) {
      if (list->values()->IsNull(i)) Misfit(input.name, "a null element");
      element(i, out);
    }
    if (out.size() - start != input.schema.size_bytes) {
      Misfit(input.name, std::to_string(list->value_length(row)) + " elements");
    }
  };
}

RowEncoder Sequence(std::vector<RowEncoder> parts) {
  return [parts = std::move(parts)](int64_t row, std::string& out) {
    for (const RowEncoder& part : parts) part(row, out);
  };
}

RowEncoder StructEncoder(const Input& input) {
  const auto column = input.As<arrow::StructArray>();
  std::vector<RowEncoder> members;
  for (const Field& field : input.schema.fields) {
    ArrayPtr member = column->GetFieldByName(field.name);
    if (!member) member = std::make_shared<arrow::NullArray>(column->length());
    const std::string name = input.name.empty() ? field.name : input.name + "." + field.name;
    members.push_back(Encoder({name, *field.type, member}));
  }
  return Sequence(std::move(members));
}

RowEncoder ListEncoder(const Input& input, RowEncoder item) {
  return
      [list = input.As<arrow::ListArray>(), item = std::move(item)](int64_t row, std::string& out) {
        if (list->value_length(row) > 0) AppendLong(out, list->value_length(row));
        for (int64_t i = list->value_offset(row); i < list->value_offset(row + 1); ++i)
          item(i, out);
        AppendLong(out, 0);
      };
}

RowEncoder MapEncoder(const Input& input) {
  static const Schema key{.kind = Kind::kString, .name = "string"};
  const auto map = input.As<arrow::MapArray>();
  return ListEncoder(input, Sequence({Encoder({input.name + ".key", key, map->keys()}),
                                      Encoder({input.name, *input.schema.element, map->items()})}));
}

void CheckType(const Input& input) {
  const arrow::DataType& given = *input.column->type();
  const TypePtr wanted = ToArrowField(input.name, input.schema)->type();
  const bool is_narrower = arrow::is_signed_integer(given.id()) &&
                           arrow::is_signed_integer(wanted->id()) &&
                           given.byte_width() < wanted->byte_width();
  bool fits = is_narrower || given.Equals(wanted);
  // The members of nested types are checked in their turn, but a vector has none in Avro.
  if (arrow::is_nested(wanted->id()) && given.id() == wanted->id()) {
    fits = input.schema.kind != Kind::kFixed ||
           given.field(0)->type()->Equals(wanted->field(0)->type());
  }
  if (!fits) Misfit(input.name, "values of type " + given.ToString());
}

/// For the rows that are not null.
RowEncoder ValueEncoder(const Input& input) {
  CheckType(input);
  if (input.column->type_id() == arrow::Type::DECIMAL128) return DecimalEncoder(input);
  switch (input.schema.kind) {
    case Kind::kBoolean:
      return [column = input.As<arrow::BooleanArray>()](int64_t row, std::string& out) {
        out.push_back(column->Value(row) ? 1 : 0);
      };
    case Kind::kInt:
    case Kind::kLong:
      return IntegerEncoder(input);
    case Kind::kBytes:
    case Kind::kString:
      return [column = input.As<arrow::BinaryArray>()](int64_t row, std::string& out) {
        AppendBytes(out, column->GetView(row));
      };
    case Kind::kEnum:
      return EnumEncoder(input);
    case Kind::kRecord:
      return StructEncoder(input);
    case Kind::kArray:
      return ListEncoder(input, Encoder({input.name, *input.schema.element,
                                         input.As<arrow::ListArray>()->values()}));
    case Kind::kMap:
      return MapEncoder(input);
    default:
      return input.column->type_id() == arrow::Type::LIST ? VectorEncoder(input)
                                                          : VerbatimEncoder(input);
  }
}

/// One way to write a row: it applies where `column` is not null.
struct Branch {
  std::optional<int64_t> index;  ///< In the union, if there is one.
  ArrayPtr column;
  RowEncoder encode;
};

std::vector<Branch> Branches(const Input& input) {
  if (input.column->type_id() == arrow::Type::NA) return {};
  if (input.schema.kind != Kind::kUnion) return {{{}, input.column, ValueEncoder(input)}};
  const bool has_several = input.schema.branches.size() > (NullBranch(input.schema) ? 2U : 1U);
  if (has_several) CheckType(input);
  std::vector<Branch> branches;
  for (int64_t index = 0; index < std::ssize(input.schema.branches); ++index) {
    const Schema& type = *input.schema.branches[index];
    if (type.kind == Kind::kNull) continue;
    ArrayPtr column = input.column;
    if (has_several && column->type_id() == arrow::Type::STRUCT) {
      const std::string member = "member" + std::to_string(branches.size());
      column = input.As<arrow::StructArray>()->GetFieldByName(member);
      if (!column) Misfit(input.name, "a struct without " + member);
    } else if (has_several && (type.kind == Kind::kInt || type.kind == Kind::kFloat)) {
      continue;  // The other branch is the wider number.
    }
    branches.push_back({index, column, ValueEncoder({input.name, type, column})});
  }
  return branches;
}

RowEncoder Encoder(const Input& input) {
  return [input, branches = Branches(input), null_branch = NullBranch(input.schema)](
             int64_t row, std::string& out) {
    for (const Branch& branch : branches) {
      if (input.column->IsNull(row) || branch.column->IsNull(row)) continue;
      if (branch.index) AppendLong(out, *branch.index);
      return branch.encode(row, out);
    }
    if (null_branch) return AppendLong(out, static_cast<int64_t>(*null_branch));
    if (input.schema.kind != Kind::kNull) Misfit(input.name, "null");
  };
}

}  // namespace

RowEncoder RecordEncoder(const Schema& record, const arrow::RecordBatch& batch) {
  return Encoder({"", record, Unwrap(batch.ToStructArray())});
}

}  // namespace lakelet::avro
