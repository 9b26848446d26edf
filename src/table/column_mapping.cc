#include "table/column_mapping.h"

#include <algorithm>

#include <arrow/array.h>

#include "base/arrow_status.h"
#include "table/conform.h"

namespace lakelet {
namespace {

bool HasUnit(const arrow::DataType& type, arrow::TimeUnit::type unit) {
  return type.id() == arrow::Type::TIMESTAMP &&
         static_cast<const arrow::TimestampType&>(type).unit() == unit;
}

bool ContainsMillis(const arrow::DataType& type) {
  return HasUnit(type, arrow::TimeUnit::MILLI) ||
         std::ranges::any_of(type.fields(),
                             [](const FieldPtr& field) { return ContainsMillis(*field->type()); });
}

/// The stored type, with the label of milliseconds wherever the table has it.
TypePtr RelabelMillis(const TypePtr& stored, const TypePtr& table) {
  if (HasUnit(*stored, arrow::TimeUnit::MICRO) && HasUnit(*table, arrow::TimeUnit::MILLI)) {
    return table;
  }
  if (stored->id() != table->id() || stored->num_fields() == 0) return stored;
  arrow::FieldVector fields = stored->fields();
  for (FieldPtr& field : fields) {
    const bool by_name = stored->id() == arrow::Type::STRUCT;
    if (const auto twin = by_name ? FindField(table->fields(), field->name()) : 0) {
      field = field->WithType(RelabelMillis(field->type(), table->field(*twin)->type()));
    }
  }
  if (stored->id() == arrow::Type::STRUCT) return arrow::struct_(fields);
  if (stored->id() == arrow::Type::MAP) return Unwrap(arrow::MapType::Make(fields[0]));
  return arrow::list(fields[0]);
}

bool SameIds(const arrow::DataType& a, const arrow::DataType& b) {
  return std::ranges::equal(a.fields(), b.fields(), [](const FieldPtr& x, const FieldPtr& y) {
    return FieldProperty(*x, kFieldIdKey) == FieldProperty(*y, kFieldIdKey) &&
           SameIds(*x->type(), *y->type());
  });
}

}  // namespace

FieldPtr WrittenField(const FileLayout& layout, int column) {
  const FieldPtr& field = layout.table->field(column);
  const auto id = layout.written ? FieldProperty(*field, kFieldIdKey) : std::nullopt;
  if (!id) return field;
  for (const FieldPtr& written : layout.written->fields()) {
    if (FieldProperty(*written, kFieldIdKey) == id) return written;
  }
  return nullptr;
}

std::optional<int> StoredColumn(const FileLayout& layout, int column, const arrow::Schema& stored) {
  const FieldPtr written = WrittenField(layout, column);
  return written ? FindField(stored.fields(), written->name()) : std::nullopt;
}

bool KeepsMeaning(const FileLayout& layout, int column) {
  const arrow::DataType& type = *layout.table->field(column)->type();
  const FieldPtr written = WrittenField(layout, column);
  return written && written->type()->Equals(type) && SameIds(*written->type(), type) &&
         !ContainsMillis(type);
}

bool IsEvolved(const FileLayout& layout, int column) {
  const FieldPtr written = layout.evolve ? WrittenField(layout, column) : nullptr;
  return written && written->type()->num_fields() == 0 &&
         layout.evolve(RepeatValue({}, written->type(), 0), *written,
                       *layout.table->field(column)) != nullptr;
}

ArrayPtr ToTableColumn(const FileLayout& layout, int column, ArrayPtr values,
                       const FieldPtr& stored) {
  const FieldPtr written = WrittenField(layout, column);
  if (layout.trust_table_millis && ContainsMillis(*written->type())) {
    values = Unwrap(values->View(RelabelMillis(values->type(), written->type())));
  }
  values = Conform(values, *stored->WithType(values->type()), *written, layout.restore);
  const FieldPtr& field = layout.table->field(column);
  return written == field ? values : Conform(values, *written, *field, layout.evolve);
}

}  // namespace lakelet
