#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema.h"
#include "hudi/log/log_block.h"

namespace lakelet::hudi {

/// What a data or delete block says about its content.
struct NewBlock {
  BlockType type = BlockType::kAvro;
  int table_version = 0;
  std::string instant;
  /// The records' Avro schema. Delete blocks carry the table's, as Java's do.
  std::string schema_json;
  /// Needs table version 8.
  bool is_partial = false;
  /// For each record, the row that it replaces in the base file written at `base_instant`. They
  /// must ascend strictly. May be empty, and are left out before table version 8.
  std::vector<int64_t> positions;
  std::string base_instant;
};

/// `content` is a whole Parquet file or HFile, or comes from AvroBlockContent or
/// DeleteBlockContent. Throws Error (kUnsupported) from 2 GiB on, which Java cannot read.
void AppendBlock(arrow::io::OutputStream& out, const NewBlock& block, std::string_view content);

/// Cancels the earlier blocks of `target_instant` in the same file slice.
void AppendRollbackBlock(arrow::io::OutputStream& out, std::string_view instant,
                         std::string_view target_instant);

/// The content of an Avro or change block. Columns are found by their names in `schema_json`.
std::string AvroBlockContent(std::string_view schema_json, std::span<const BatchPtr> batches,
                             int table_version);

}  // namespace lakelet::hudi
