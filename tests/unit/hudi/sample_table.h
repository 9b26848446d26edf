#pragma once

// Small tables and rows for the tests of keys, schemas and definitions.

#include <string>
#include <string_view>

#include <arrow/array.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>

#include "base/arrow_status.h"
#include "hudi/table_state.h"

namespace lakelet::testing {

/// A version 6 table that exists only in memory.
inline hudi::TableState SampleTable(const Options& properties, const Options& settings = {}) {
  Environment environment = DefaultEnvironment();
  environment.settings = settings;
  return hudi::EmptyTable(
      environment, "/nonexistent/t",
      Overlay({{"hoodie.table.name", "t"}, {"hoodie.table.version", "6"}}, properties));
}

/// `json` is an array of rows, each an array of values.
inline BatchPtr Rows(const SchemaPtr& schema, std::string_view json) {
  return Unwrap(arrow::RecordBatch::FromStructArray(
      Unwrap(arrow::json::ArrayFromJSONString(arrow::struct_(schema->fields()), json))));
}

}  // namespace lakelet::testing
