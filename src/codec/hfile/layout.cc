#include "codec/hfile/layout.h"

#include <array>
#include <bit>

#include <arrow/util/compression.h>

#include "base/arrow_status.h"
#include "base/bytes.h"

namespace lakelet::hfile {
namespace {

constexpr std::string_view kTrailerMagic = "TRABLK\"$";
/// HBase's reader loads this class by name. Every Hudi release from 0.11 on has it.
constexpr std::string_view kComparator = "org.apache.hudi.io.storage.HoodieHBaseKVComparator";
constexpr uint8_t kMajorVersion = 3;
constexpr uint8_t kMinorVersion = 3;
constexpr size_t kBytesPerChecksum = size_t{16} * 1024;
/// Deflate cannot shrink anything further than this.
constexpr uint64_t kMaxInflation = 1032;

/// The trailer's fields 1 to 10, in order.
constexpr std::array kNumberFields = {&Trailer::info_offset,
                                      &Trailer::index_offset,
                                      &Trailer::index_bytes,
                                      &Trailer::uncompressed_bytes,
                                      &Trailer::root_entries,
                                      &Trailer::meta_entries,
                                      &Trailer::entries,
                                      &Trailer::index_levels,
                                      &Trailer::first_block_offset,
                                      &Trailer::last_block_offset};
constexpr int kComparatorField = 11;
constexpr int kCompressionField = 12;

uint64_t TakeVarint(ByteReader& in) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const auto byte = in.BigEndian<uint8_t>();
    value |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) break;
  }
  return value;
}

void AppendVarint(std::string& out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<char>(value | 0x80));
  out.push_back(static_cast<char>(value));
}

void AppendNumberField(std::string& out, size_t field, uint64_t value) {
  AppendVarint(out, field << 3);
  AppendVarint(out, value);
}

arrow::util::Codec& Gzip() {
  thread_local auto codec = Unwrap(arrow::util::Codec::Create(arrow::Compression::GZIP, 1));
  return *codec;
}

const uint8_t* Bytes(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}
uint8_t* Room(std::string& text) { return reinterpret_cast<uint8_t*>(text.data()); }

}  // namespace

Trailer ParseTrailer(std::string_view bytes, std::string_view file_name) {
  if (bytes.size() != kTrailerBytes || !bytes.starts_with(kTrailerMagic) ||
      bytes.back() != kMajorVersion) {
    Fail(ErrorKind::kCorrupt, "{} does not end as an HFile of version 3 does", file_name);
  }
  Trailer trailer;
  ByteReader in(bytes.substr(kTrailerMagic.size()), file_name);
  TakeMessage(in, [&](uint64_t field, uint64_t number, std::string_view) {
    if (field >= 1 && field <= kNumberFields.size()) {
      trailer.*kNumberFields.at(field - 1) = number;
    } else if (field == kCompressionField) {
      if (number != 1 && number != 2) {
        Fail(ErrorKind::kUnsupported, "{} uses HFile compression {}; only gzip is supported",
             file_name, number);
      }
      trailer.compression = static_cast<Compression>(number);
    }
  });
  return trailer;
}

std::string SerializeTrailer(const Trailer& trailer) {
  std::string fields;
  for (size_t i = 0; i < kNumberFields.size(); ++i) {
    AppendNumberField(fields, i + 1, trailer.*kNumberFields.at(i));
  }
  AppendBytesField(fields, kComparatorField, kComparator);
  AppendNumberField(fields, kCompressionField, static_cast<uint64_t>(trailer.compression));
  std::string out(kTrailerMagic);
  AppendMessage(out, fields);
  out.resize(kTrailerBytes - sizeof(uint32_t));
  AppendBigEndian(out, uint32_t{kMinorVersion} << 24 | kMajorVersion);
  return out;
}

std::string TakeBlock(ByteReader& in, std::string_view magic, Compression compression,
                      std::string_view file_name) {
  ByteReader header(in.Take(kBlockHeaderBytes), file_name);
  if (header.Take(magic.size()) != magic) {
    Fail(ErrorKind::kCorrupt, "{} lacks a {} block where its index says", file_name, magic);
  }
  ByteReader body(in.Take(header.BigEndian<uint32_t>()), file_name);
  const auto size = header.BigEndian<uint32_t>();
  if (compression == Compression::kNone) return std::string(body.Take(size));

  header.Take(sizeof(int64_t) + 1 + sizeof(int32_t));  // Previous block, and how it is summed.
  const std::string_view packed = body.Take(header.BigEndian<uint32_t>() - kBlockHeaderBytes);
  if (size <= packed.size() * kMaxInflation) {
    std::string content(size, '\0');
    const auto unpacked = Gzip().Decompress(std::ssize(packed), Bytes(packed), size, Room(content));
    if (unpacked.ok() && *unpacked == size) return content;
  }
  Fail(ErrorKind::kCorrupt, "{} has a damaged gzip block", file_name);
}

std::string MakeBlock(std::string_view magic, std::string_view content, Compression compression,
                      int64_t previous_offset) {
  std::string packed;
  std::string_view stored = content;
  if (compression == Compression::kGzip) {
    packed.resize(Gzip().MaxCompressedLen(std::ssize(content), Bytes(content)));
    packed.resize(Unwrap(
        Gzip().Compress(std::ssize(content), Bytes(content), std::ssize(packed), Room(packed))));
    stored = packed;
  }
  // Readers expect room for checksums even when their type is "none".
  const size_t summed = kBlockHeaderBytes + stored.size();
  const size_t checksum_bytes = (summed + kBytesPerChecksum - 1) / kBytesPerChecksum * 4;
  std::string block(magic);
  AppendBigEndian(block, static_cast<uint32_t>(stored.size() + checksum_bytes));
  AppendBigEndian(block, static_cast<uint32_t>(content.size()));
  AppendBigEndian(block, previous_offset);
  block.push_back('\0');
  AppendBigEndian(block, static_cast<uint32_t>(kBytesPerChecksum));
  AppendBigEndian(block, static_cast<uint32_t>(summed));
  block.append(stored).append(checksum_bytes, '\0');
  return block;
}

int64_t TakeHadoopVarint(ByteReader& in) {
  const auto first = in.BigEndian<int8_t>();
  if (first >= -112) return first;
  const bool negative = first < -120;
  uint64_t value = 0;
  for (const char byte : in.Take((negative ? -120 : -112) - first)) {
    value = value << 8 | static_cast<uint8_t>(byte);
  }
  return static_cast<int64_t>(negative ? ~value : value);
}

void AppendHadoopVarint(std::string& out, uint16_t value) {
  if (value > UINT8_MAX) {
    out.push_back(static_cast<char>(-114));
    out.push_back(static_cast<char>(value >> 8));
  } else if (value > INT8_MAX) {
    out.push_back(static_cast<char>(-113));
  }
  out.push_back(static_cast<char>(value));
}

void VisitFields(ByteReader message, const FieldVisitor& visit) {
  while (message.remaining() > 0) {
    const uint64_t tag = TakeVarint(message);
    const uint64_t number = TakeVarint(message);
    const bool has_bytes = (tag & 7) == 2;
    visit(tag >> 3, number, has_bytes ? message.Take(number) : std::string_view());
  }
}

void TakeMessage(ByteReader& in, const FieldVisitor& visit) {
  VisitFields(ByteReader(in.Take(TakeVarint(in)), "An HFile's trailer or file info"), visit);
}

void AppendMessage(std::string& out, std::string_view fields) {
  AppendVarint(out, fields.size());
  out.append(fields);
}

void AppendBytesField(std::string& out, int field, std::string_view bytes) {
  AppendVarint(out, static_cast<uint64_t>(field) << 3 | 2);
  AppendMessage(out, bytes);
}

}  // namespace lakelet::hfile
