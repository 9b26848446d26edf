#include "table/procedure_call.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "base/error.h"
#include "base/text.h"

namespace lakelet {

Options ParseOptionList(std::string_view argument, std::string_view text) {
  Options options;
  std::string key;
  for (const std::string& piece : SplitList(text)) {
    if (const size_t equals = piece.find('='); equals != std::string::npos) {
      key = Trim(piece.substr(0, equals));
      options[key] = Trim(piece.substr(equals + 1));
    } else if (key.empty()) {
      Fail(ErrorKind::kInvalid, "{} takes key=value pairs, not '{}'", argument, piece);
    } else {
      options[key] += "," + piece;
    }
  }
  return options;
}

BatchPtr ProcedureResult(std::string_view columns, const std::vector<std::vector<Value>>& rows) {
  const std::map<std::string_view, TypePtr> types = {{"text", arrow::utf8()},
                                                     {"long", arrow::int64()},
                                                     {"int", arrow::int32()},
                                                     {"bool", arrow::boolean()}};
  arrow::FieldVector fields;
  arrow::ArrayVector arrays;
  for (const std::string_view column : SplitText(columns, ',')) {
    const auto parts = SplitText(column, ':');
    const TypePtr& type = types.at(parts[1]);
    std::vector<Value> cells;
    cells.reserve(rows.size());
    for (const auto& row : rows) cells.push_back(row[fields.size()]);
    arrays.push_back(ArrayOfValues(cells, type));
    fields.push_back(arrow::field(std::string(parts[0]), type));
  }
  return arrow::RecordBatch::Make(arrow::schema(fields), std::ssize(rows), arrays);
}

}  // namespace lakelet
