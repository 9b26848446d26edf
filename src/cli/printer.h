#pragma once

#include <cstdint>
#include <memory>

#include "base/schema.h"

namespace lakelet::cli {

enum class OutputFormat : uint8_t { kTable, kTsv, kCsv, kJsonLines };

/// Writes one result to standard output as it arrives. Throws Error (kIo) if that fails.
class Printer {
 public:
  virtual ~Printer() = default;
  virtual void Add(const arrow::RecordBatch& batch) = 0;
  /// Afterwards nothing is left in a buffer.
  virtual void Finish() = 0;
};

std::unique_ptr<Printer> MakePrinter(OutputFormat format, const SchemaPtr& schema);

}  // namespace lakelet::cli
