#include "table/row_pool.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include <arrow/array.h>
#include <arrow/array/builder_base.h>
#include <arrow/array/concatenate.h>
#include <arrow/util/bit_util.h>

#include "base/arrow_status.h"
#include "base/error.h"

namespace lakelet {
namespace {

using BufferPtr = std::shared_ptr<arrow::Buffer>;

/// Neighbouring rows of one chunk.
struct Stretch {
  RowRef first;
  uint32_t count = 0;
};

/// Empty if the rows fall into more than `most` stretches.
std::vector<Stretch> StretchesOf(std::span<const RowRef> rows, size_t most) {
  std::vector<Stretch> stretches;
  for (size_t end = 0; end < rows.size();) {
    if (stretches.size() == most) return {};
    const size_t start = end;
    RowRef next = rows[start];
    for (; end < rows.size() && std::bit_cast<uint64_t>(rows[end]) == std::bit_cast<uint64_t>(next);
         ++end) {
      ++next.row;
    }
    stretches.push_back({rows[start], static_cast<uint32_t>(end - start)});
  }
  return stretches;
}

BufferPtr GatherValidity(std::span<const ArrayPtr> chunks, std::span<const RowRef> rows) {
  if (chunks.size() <= rows.size() && std::ranges::none_of(chunks, [](const ArrayPtr& chunk) {
        return chunk && chunk->null_count() != 0;
      })) {
    return nullptr;
  }
  BufferPtr bits = Unwrap(arrow::AllocateEmptyBitmap(std::ssize(rows)));
  for (int64_t i = 0; i < std::ssize(rows); ++i) {
    const bool valid = chunks[rows[i].chunk]->IsValid(rows[i].row);
    arrow::bit_util::SetBitTo(bits->mutable_data(), i, valid);
  }
  return bits;
}

template <size_t kWidth>
BufferPtr GatherFixed(std::span<const ArrayPtr> chunks, std::span<const RowRef> rows) {
  BufferPtr values = Unwrap(arrow::AllocateBuffer(static_cast<int64_t>(rows.size() * kWidth)));
  uint8_t* out = values->mutable_data();
  const uint8_t* in = nullptr;
  uint32_t chunk = 0;
  for (const RowRef row : rows) {
    if (in == nullptr || row.chunk != chunk) {
      chunk = row.chunk;
      const arrow::ArrayData& data = *chunks[chunk]->data();
      in = data.buffers[1]->data() + (data.offset * kWidth);
    }
    std::memcpy(out, in + (size_t{row.row} * kWidth), kWidth);
    out += kWidth;
  }
  return values;
}

arrow::BufferVector GatherBinary(std::span<const ArrayPtr> chunks, std::span<const RowRef> rows) {
  // Most strings are short, and a copy of a fixed size needs no call and no branch on the length.
  constexpr int32_t kBlock = 32;
  const int32_t* in_offsets = nullptr;
  const uint8_t* in = nullptr;
  int64_t in_size = 0;
  uint32_t chunk = 0;
  const auto offsets_of = [&](RowRef row) {
    if (in_offsets == nullptr || row.chunk != chunk) {
      chunk = row.chunk;
      const auto& strings = static_cast<const arrow::BinaryArray&>(*chunks[chunk]);
      in_offsets = strings.raw_value_offsets();
      in = strings.raw_data();
      in_size = in_offsets[strings.length()];
    }
    return in_offsets + row.row;
  };

  BufferPtr offsets = Unwrap(arrow::AllocateBuffer((std::ssize(rows) + 1) * 4));
  auto* end = offsets->mutable_data_as<int32_t>();
  int64_t size = 0;
  *end++ = 0;
  for (const RowRef row : rows) {
    const int32_t* bounds = offsets_of(row);
    size += bounds[1] - bounds[0];
    *end++ = static_cast<int32_t>(size);
  }
  if (size > std::numeric_limits<int32_t>::max()) {
    Fail(ErrorKind::kUnsupported, "{} rows hold more than 2 GiB in one column", rows.size());
  }
  const BufferPtr bytes = Unwrap(arrow::AllocateBuffer(size + kBlock));
  uint8_t* out = bytes->mutable_data();
  for (const RowRef row : rows) {
    const int32_t* bounds = offsets_of(row);
    const int32_t length = bounds[1] - bounds[0];
    if (length <= kBlock && bounds[0] + int64_t{kBlock} <= in_size) {
      std::memcpy(out, in + bounds[0], kBlock);
    } else {
      std::copy_n(in + bounds[0], length, out);
    }
    out += length;
  }
  return {nullptr, std::move(offsets), arrow::SliceBuffer(bytes, 0, size)};
}

ArrayPtr GatherStretches(const TypePtr& type, std::span<const ArrayPtr> chunks,
                         std::span<const Stretch> stretches) {
  const auto builder = Unwrap(arrow::MakeBuilderExactIndex(type));
  arrow::ArraySpan span;
  const arrow::Array* spanned = nullptr;
  for (const auto& [first, count] : stretches) {
    if (chunks[first.chunk].get() != spanned) {
      spanned = chunks[first.chunk].get();
      span.SetMembers(*spanned->data());
    }
    Check(builder->AppendArraySlice(span, first.row, count));
  }
  return Unwrap(builder->Finish());
}

}  // namespace

ArrayPtr Gather(const TypePtr& type, std::span<const ArrayPtr> chunks,
                std::span<const RowRef> rows) {
  constexpr size_t kLongStretch = 512;
  arrow::ArrayVector slices;
  for (const auto& [first, count] : StretchesOf(rows, 1 + (rows.size() / kLongStretch))) {
    slices.push_back(chunks[first.chunk]->Slice(first.row, count));
  }
  if (slices.size() == 1) return slices[0];
  if (!slices.empty()) return Unwrap(arrow::Concatenate(slices));

  arrow::BufferVector buffers;
  if (arrow::is_binary_like(type->id())) {
    buffers = GatherBinary(chunks, rows);
  } else if (type->byte_width() == 4) {
    buffers = {nullptr, GatherFixed<4>(chunks, rows)};
  } else if (type->byte_width() == 8) {
    buffers = {nullptr, GatherFixed<8>(chunks, rows)};
  } else if (type->byte_width() == 16) {
    buffers = {nullptr, GatherFixed<16>(chunks, rows)};
  } else {
    return GatherStretches(type, chunks, StretchesOf(rows, rows.size()));
  }
  buffers[0] = GatherValidity(chunks, rows);
  return arrow::MakeArray(arrow::ArrayData::Make(type, std::ssize(rows), std::move(buffers)));
}

RowPool::RowPool(SchemaPtr schema) : schema_(std::move(schema)), columns_(schema_->num_fields()) {}

uint32_t RowPool::Add(std::span<const ArrayPtr> columns) {
  for (size_t column = 0; column < columns_.size(); ++column) {
    columns_[column].push_back(columns[column]);
  }
  return static_cast<uint32_t>(columns_[0].size() - 1);
}

ArrayPtr RowPool::Take(int column, std::span<const RowRef> rows) const {
  return Gather(schema_->field(column)->type(), columns_[column], rows);
}

void AppendRange(std::vector<RowRef>& rows, uint32_t chunk, int64_t first, int64_t count) {
  for (int64_t row = first; row < first + count; ++row) {
    rows.push_back({chunk, static_cast<uint32_t>(row)});
  }
}

}  // namespace lakelet
