#include "sql/row_stream.h"

#include <utility>

#include <arrow/array/builder_binary.h>
#include <arrow/record_batch.h>

#include "base/arrow_status.h"

namespace lakelet::sql {
namespace {

class OneBatch : public RowStream {
 public:
  explicit OneBatch(BatchPtr batch) : schema_(batch->schema()), batch_(std::move(batch)) {}

  [[nodiscard]] SchemaPtr schema() const override { return schema_; }
  BatchPtr Next() override { return std::exchange(batch_, nullptr); }

 private:
  SchemaPtr schema_;
  BatchPtr batch_;
};

}  // namespace

std::unique_ptr<RowStream> StreamOf(BatchPtr batch) {
  return std::make_unique<OneBatch>(std::move(batch));
}

std::unique_ptr<RowStream> StreamOf(const std::vector<std::string>& columns,
                                    const std::vector<TextRow>& rows) {
  arrow::FieldVector fields;
  std::vector<ArrayPtr> arrays;
  for (size_t column = 0; column < columns.size(); ++column) {
    arrow::StringBuilder builder;
    for (const TextRow& row : rows) {
      const auto& text = row[column];
      Check(text ? builder.Append(*text) : builder.AppendNull());
    }
    fields.push_back(arrow::field(columns[column], arrow::utf8()));
    arrays.push_back(Unwrap(builder.Finish()));
  }
  return StreamOf(arrow::RecordBatch::Make(arrow::schema(fields), std::ssize(rows), arrays));
}

}  // namespace lakelet::sql
