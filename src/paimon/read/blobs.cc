#include "paimon/read/blobs.h"

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/io/interfaces.h>

#include "base/arrow_status.h"
#include "base/bytes.h"
#include "codec/avro/binary.h"
#include "storage/path.h"

namespace lakelet::paimon {
namespace {

/// The length of the index, and the version.
constexpr int64_t kFooterBytes = 5;
/// A record is a magic number, the value, and then its own length and a checksum.
constexpr int64_t kMagicBytes = 4;
constexpr int64_t kFrameBytes = 16;
constexpr int64_t kNullLength = -1;
constexpr int64_t kUnchangedLength = -2;

std::shared_ptr<arrow::Buffer> ReadExactly(arrow::io::RandomAccessFile& file,
                                           const std::string& path, int64_t offset,
                                           int64_t length) {
  if (offset < 0 || length < 0 || length > Unwrap(file.GetSize()) - offset) {
    Fail(ErrorKind::kCorrupt, "{} has no {} bytes at offset {}", path, length, offset);
  }
  return Unwrap(file.ReadAt(offset, length));
}

/// `path`, or else the longest end of it, of at least a folder and a name, that is in the table.
std::string FindMoved(Storage& storage, const std::string& location, const std::string& path) {
  if (storage.Stat(path)) return path;
  for (size_t slash = path.find('/'); slash != path.rfind('/'); slash = path.find('/', slash + 1)) {
    if (std::string moved = location + path.substr(slash); storage.Stat(moved)) return moved;
  }
  return path;
}

}  // namespace

Blobs ReadBlobFile(Storage& storage, const std::string& path, int64_t first, int64_t count) {
  const auto file = storage.Open(path);
  const int64_t footer_start = Unwrap(file->GetSize()) - kFooterBytes;
  const auto footer_bytes = ReadExactly(*file, path, footer_start, kFooterBytes);
  ByteReader footer(std::string_view(*footer_bytes), path);
  const auto index_bytes = footer.LittleEndian<int32_t>();
  if (const auto version = footer.LittleEndian<uint8_t>(); version != 1) {
    Fail(ErrorKind::kUnsupported, "cannot read {}: version {} is not supported", path, version);
  }
  const auto index = ReadExactly(*file, path, footer_start - index_bytes, index_bytes);

  // The index holds the difference of each record's length from the one before.
  avro::Decoder differences{std::string_view(*index)};
  arrow::BinaryBuilder values;
  Blobs blobs;
  int64_t offset = 0;
  int64_t length = 0;
  for (int64_t row = 0; row < first + count; ++row) {
    if (differences.rest().empty() || __builtin_add_overflow(length, differences.Long(), &length) ||
        length < kUnchangedLength || length > footer_start - offset) {
      Fail(ErrorKind::kCorrupt, "the index of {} is damaged", path);
    }
    if (row >= first) {
      if (length == kUnchangedLength) blobs.unchanged.Add(row - first);
      Check(length <= kNullLength ? values.AppendNull()
                                  : values.Append(std::string_view(*ReadExactly(
                                        *file, path, offset + kMagicBytes, length - kFrameBytes))));
    }
    offset += std::max<int64_t>(length, 0);
  }
  blobs.values = Unwrap(values.Finish());
  return blobs;
}

ArrayPtr FetchBlobs(Storage& storage, const std::string& location,
                    const arrow::Array& descriptors) {
  if (descriptors.type_id() != arrow::Type::BINARY) return nullptr;
  arrow::BinaryBuilder values;
  for (const auto descriptor : static_cast<const arrow::BinaryArray&>(descriptors)) {
    if (!descriptor) {
      Check(values.AppendNull());
      continue;
    }
    ByteReader reader(*descriptor, "a blob descriptor");
    const auto version = reader.LittleEndian<uint8_t>();
    if (version != 1 && (version != 2 || reader.Take(8) != "CSEDBOLB")) {
      Fail(ErrorKind::kUnsupported,
           "a BLOB is neither in a blob file nor a descriptor of version 1 or 2");
    }
    const std::string path = FindMoved(
        storage, location, NormalizeLocation(reader.Take(reader.LittleEndian<uint32_t>())));
    const auto offset = reader.LittleEndian<int64_t>();
    const auto length = reader.LittleEndian<int64_t>();
    const auto file = storage.Open(path);
    const bool to_end = length < 0 && offset >= 0;
    Check(values.Append(std::string_view(
        *ReadExactly(*file, path, offset, to_end ? Unwrap(file->GetSize()) - offset : length))));
  }
  return Unwrap(values.Finish());
}

}  // namespace lakelet::paimon
