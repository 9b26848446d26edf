#pragma once

// The rows of data files that are marked as deleted.

#include <map>

#include "paimon/meta/manifest.h"
#include "table/row_set.h"

namespace lakelet::paimon {

struct VectorLocation {
  std::string path;
  VectorRange range;
};

/// By the name of the data file.
using VectorLocations = std::map<std::string, VectorLocation, std::less<>>;

VectorLocations LocateVectors(const TableState& table, std::span<const IndexEntry> index);

/// Reads either width of bitmap. A position from `file_rows` on is damage (kCorrupt).
RowSet ReadDeletionVector(Storage& storage, const VectorLocation& location, int64_t file_rows);

struct VectorFile {
  std::string bytes;
  std::vector<VectorRange> ranges;
};

/// An index file of 32-bit vectors, which every version reads, given by data file name.
VectorFile SerializeDeletionVectors(const std::map<std::string, RowSet>& vectors);

}  // namespace lakelet::paimon
