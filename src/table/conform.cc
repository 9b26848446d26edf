#include "table/conform.h"

#include <algorithm>
#include <string>

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/buffer_builder.h>
#include <arrow/util/bitmap_ops.h>

#include "base/arrow_status.h"
#include "base/error.h"
#include "table/promote.h"

namespace lakelet {
namespace {

using arrow::Type;
using DataPtr = std::shared_ptr<arrow::ArrayData>;

/// Where in a column the values are, and what converts them first.
struct Site {
  std::string path;
  const Conversion* conversion;

  [[nodiscard]] Site Inside(const std::string& name) const {
    return {path + "." + name, conversion};
  }
};

DataPtr ConformData(const DataPtr& data, const arrow::Field& from, const arrow::Field& to,
                    const Site& site);

DataPtr Nulls(const TypePtr& type, int64_t rows) {
  return Unwrap(arrow::MakeArrayOfNull(type, rows))->data();
}

/// The same rows and validity, under another type with other children.
DataPtr WithChildren(const arrow::ArrayData& data, TypePtr type, std::vector<DataPtr> children) {
  DataPtr result = data.Copy();
  result->type = std::move(type);
  result->child_data = std::move(children);
  return result;
}

std::optional<int> FindMember(const arrow::FieldVector& members, const arrow::Field& wanted) {
  const auto id_of = [](const FieldPtr& member) { return FieldProperty(*member, kFieldIdKey); };
  const auto id = FieldProperty(wanted, kFieldIdKey);
  if (!id ||
      std::ranges::none_of(members, [&](const FieldPtr& m) { return id_of(m).has_value(); })) {
    return FindField(members, wanted.name());
  }
  const auto found = std::ranges::find(members, id, id_of);
  if (found == members.end()) return std::nullopt;
  return static_cast<int>(found - members.begin());
}

DataPtr ConformStruct(const arrow::ArrayData& data, const arrow::DataType& from, const TypePtr& to,
                      const Site& site) {
  std::vector<DataPtr> children;
  for (const FieldPtr& member : to->fields()) {
    const auto source = FindMember(from.fields(), *member);
    children.push_back(source ? ConformData(data.child_data[*source], *from.field(*source), *member,
                                            site.Inside(member->name()))
                              : Nulls(member->type(), data.offset + data.length));
  }
  return WithChildren(data, to, std::move(children));
}

/// Parquet's two-level lists leave it open whether a group of one field is the element or only
/// wraps it, and writers have disagreed. The table's type settles it.
DataPtr ConformElements(const DataPtr& data, const FieldPtr& from, const arrow::Field& to,
                        const Site& site) {
  const auto is_single = [](const arrow::DataType& type) {
    return type.id() == Type::STRUCT && type.num_fields() == 1;
  };
  const bool to_struct = to.type()->id() == Type::STRUCT;
  if (is_single(*from->type())) {
    const arrow::Field& inner = *from->type()->field(0);
    const bool wraps_struct = inner.name() == "element" && inner.type()->id() == Type::STRUCT &&
                              !FindField(to.type()->fields(), inner.name());
    if (!to_struct || wraps_struct) {
      return ConformData(Unwrap(arrow::StructArray(data).GetFlattenedField(0))->data(), inner, to,
                         site);
    }
  } else if (is_single(*to.type()) && from->type()->id() != Type::STRUCT) {
    return arrow::ArrayData::Make(to.type(), data->length, {nullptr},
                                  {ConformData(data, *from, *to.type()->field(0), site)}, 0);
  }
  return ConformData(data, *from, to, site);
}

/// Keys and values go by position, since files name them in several ways.
DataPtr ConformMap(const arrow::ArrayData& data, const arrow::DataType& from_entry,
                   const TypePtr& to, const Site& site) {
  const arrow::ArrayData& entries = *data.child_data[0];
  const TypePtr& to_entry = to->field(0)->type();
  std::vector<DataPtr> parts;
  for (int i = 0; i < 2; ++i) {
    parts.push_back(ConformData(entries.child_data[i], *from_entry.field(i), *to_entry->field(i),
                                site.Inside(i == 0 ? "key" : "value")));
  }
  return WithChildren(data, to, {WithChildren(entries, to_entry, std::move(parts))});
}

/// The size of a VECTOR's element, or 0 for any other type. A VECTOR is stored as the little-endian
/// bytes of its elements.
int VectorElementBytes(const arrow::DataType& type) {
  if (type.id() != Type::LIST) return 0;
  const arrow::DataType& element = *type.field(0)->type();
  return arrow::is_floating(element.id()) || element.id() == Type::INT8 ? element.byte_width() : 0;
}

DataPtr UnpackVectors(const DataPtr& data, const TypePtr& to) {
  const arrow::FixedSizeBinaryArray packed(data);
  const int element_bytes = VectorElementBytes(*to);
  arrow::TypedBufferBuilder<int32_t> offsets;
  arrow::BufferBuilder values;
  Check(offsets.Append(0));
  for (int64_t row = 0; row < packed.length(); ++row) {
    if (packed.IsValid(row)) Check(values.Append(packed.GetView(row)));
    Check(offsets.Append(static_cast<int32_t>(values.length() / element_bytes)));
  }
  const int64_t count = values.length() / element_bytes;
  std::shared_ptr<arrow::Buffer> validity;
  if (packed.null_count() > 0) {
    validity = Unwrap(arrow::internal::CopyBitmap(
        arrow::default_memory_pool(), packed.null_bitmap_data(), packed.offset(), packed.length()));
  }
  const DataPtr elements =
      arrow::ArrayData::Make(to->field(0)->type(), count, {nullptr, Unwrap(values.Finish())}, 0);
  return arrow::ArrayData::Make(to, packed.length(), {validity, Unwrap(offsets.Finish())},
                                {elements}, packed.null_count());
}

DataPtr PackVectors(const DataPtr& data, const TypePtr& to, const std::string& path) {
  const arrow::ListArray vectors(data);
  const int element_bytes = VectorElementBytes(*data->type);
  const int dimension = to->byte_width() / element_bytes;
  arrow::FixedSizeBinaryBuilder packed(to);
  for (int64_t row = 0; row < vectors.length(); ++row) {
    if (vectors.IsNull(row)) {
      Check(packed.AppendNull());
      continue;
    }
    const ArrayPtr elements = vectors.value_slice(row);
    if (elements->length() != dimension || elements->null_count() > 0) {
      Fail(ErrorKind::kInvalid, "column {} takes vectors of exactly {} numbers, none of them null",
           path, dimension);
    }
    Check(
        packed.Append(elements->data()->GetValues<uint8_t>(1, elements->offset() * element_bytes)));
  }
  return Unwrap(packed.Finish())->data();
}

DataPtr ConformData(const DataPtr& data, const arrow::Field& from, const arrow::Field& to,
                    const Site& site) {
  const arrow::DataType& source = *from.type();
  const TypePtr& target = to.type();
  if (source.id() == Type::NA) return Nulls(target, data->length);
  if (source.id() == Type::STRUCT && target->id() == Type::STRUCT) {
    return ConformStruct(*data, source, target, site);
  }
  if (source.id() == Type::LIST && target->id() == Type::LIST) {
    return WithChildren(*data, target,
                        {ConformElements(data->child_data[0], source.field(0), *target->field(0),
                                         site.Inside("element"))});
  }
  if ((source.id() == Type::MAP || source.id() == Type::LIST) && target->id() == Type::MAP &&
      source.field(0)->type()->num_fields() == 2) {
    return ConformMap(*data, *source.field(0)->type(), target, site);
  }
  if (source.id() == Type::FIXED_SIZE_BINARY && VectorElementBytes(*target) > 0 &&
      source.byte_width() % VectorElementBytes(*target) == 0) {
    return UnpackVectors(data, target);
  }
  if (target->id() == Type::FIXED_SIZE_BINARY && VectorElementBytes(source) > 0 &&
      target->byte_width() % VectorElementBytes(source) == 0) {
    return PackVectors(data, target, site.path);
  }
  try {
    if (*site.conversion && source.num_fields() == 0) {
      if (const ArrayPtr result = (*site.conversion)(arrow::MakeArray(data), from, to))
        return result->data();
    }
    if (data->type->Equals(*target)) return data;
    if (const ArrayPtr result = Promote(arrow::MakeArray(data), target)) return result->data();
  } catch (const Error& error) {
    Fail(error.kind(), "column {} cannot be converted from {} to {}: {}", site.path,
         SqlTypeName(from), SqlTypeName(to), error.what());
  }
  if (data->GetNullCount() == data->length) return Nulls(target, data->length);
  Fail(ErrorKind::kUnsupported, "column {} cannot be converted from {} to {}", site.path,
       SqlTypeName(from), SqlTypeName(to));
}

bool ForbidsNulls(const FieldPtr& field) {
  return !field->nullable() || std::ranges::any_of(field->type()->fields(), ForbidsNulls);
}

/// `inherited` is the number of rows that are null only because a struct around them is.
void CheckNulls(const ArrayPtr& column, const arrow::Field& field, int64_t inherited,
                const std::string& path) {
  if (!field.nullable() && column->null_count() > inherited) {
    Fail(ErrorKind::kInvalid, "column {} is NOT NULL, but a row has no value for it", path);
  }
  const arrow::DataType& type = *field.type();
  for (int i = 0; i < type.num_fields(); ++i) {
    const FieldPtr& child = type.field(i);
    if (!ForbidsNulls(child)) continue;
    const std::string inner = type.id() == Type::MAP ? path : path + "." + child->name();
    if (type.id() == Type::STRUCT) {
      CheckNulls(Unwrap(static_cast<const arrow::StructArray&>(*column).GetFlattenedField(i)),
                 *child, column->null_count(), inner);
    } else {
      CheckNulls(Unwrap(static_cast<const arrow::ListArray&>(*column).Flatten()), *child, 0, inner);
    }
  }
}

}  // namespace

ArrayPtr Conform(const ArrayPtr& column, const arrow::Field& from, const arrow::Field& to,
                 const Conversion& conversion) {
  const DataPtr data = ConformData(column->data(), from, to, {to.name(), &conversion});
  return data == column->data() ? column : arrow::MakeArray(data);
}

void CheckNotNull(const ArrayPtr& column, const arrow::Field& field) {
  CheckNulls(column, field, 0, field.name());
}

}  // namespace lakelet
