#include "table/row_pool.h"

#include <cstring>
#include <limits>

#include <arrow/array.h>
#include <arrow/array/builder_base.h>
#include <arrow/util/bit_util.h>

#include "base/arrow_status.h"
#include "base/error.h"

namespace lakelet {
namespace {

using BufferPtr = std::shared_ptr<arrow::Buffer>;

/// Calls `visit(first, count)` for each stretch of neighbouring rows.
template <typename Visit>
void ForEachStretch(std::span<const RowRef> rows, const Visit& visit) {
  for (size_t start = 0; start < rows.size();) {
    const RowRef first = rows[start];
    uint32_t count = 1;
    while (start + count < rows.size() &&
           rows[start + count] == RowRef{first.chunk, first.row + count}) {
      ++count;
    }
    visit(first, count);
    start += count;
  }
}

bool IsOneStretch(std::span<const RowRef> rows) {
  for (uint32_t i = 1; i < rows.size(); ++i) {
    if (rows[i] != RowRef{rows[0].chunk, rows[0].row + i}) return false;
  }
  return !rows.empty();
}

BufferPtr GatherValidity(std::span<const ArrayPtr> chunks, std::span<const RowRef> rows) {
  BufferPtr bits;
  const arrow::Array* chunk = nullptr;
  bool has_nulls = false;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (chunks[rows[i].chunk].get() != chunk) {
      chunk = chunks[rows[i].chunk].get();
      has_nulls = chunk->null_count() != 0;
    }
    if (!has_nulls || chunk->IsValid(rows[i].row)) continue;
    if (!bits) {
      bits = Unwrap(arrow::AllocateBitmap(std::ssize(rows)));
      std::memset(bits->mutable_data(), 0xff, bits->size());
    }
    arrow::bit_util::ClearBit(bits->mutable_data(), static_cast<int64_t>(i));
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
  const auto strings = [&](RowRef row) -> const arrow::BinaryArray& {
    return static_cast<const arrow::BinaryArray&>(*chunks[row.chunk]);
  };
  BufferPtr offsets = Unwrap(arrow::AllocateBuffer((std::ssize(rows) + 1) * 4));
  auto* end = offsets->mutable_data_as<int32_t>();
  int64_t size = 0;
  *end++ = 0;
  for (const RowRef row : rows) {
    size += strings(row).value_length(row.row);
    *end++ = static_cast<int32_t>(size);
  }
  if (size > std::numeric_limits<int32_t>::max()) {
    Fail(ErrorKind::kUnsupported, "{} rows hold more than 2 GiB in one column", rows.size());
  }
  BufferPtr bytes = Unwrap(arrow::AllocateBuffer(size));
  uint8_t* out = bytes->mutable_data();
  ForEachStretch(rows, [&](RowRef first, uint32_t count) {
    const arrow::BinaryArray& in = strings(first);
    const int32_t start = in.value_offset(first.row);
    out = std::copy_n(in.raw_data() + start, in.value_offset(first.row + count) - start, out);
  });
  return {nullptr, std::move(offsets), std::move(bytes)};
}

ArrayPtr GatherAny(const TypePtr& type, std::span<const ArrayPtr> chunks,
                   std::span<const RowRef> rows) {
  const auto builder = Unwrap(arrow::MakeBuilderExactIndex(type));
  Check(builder->Reserve(std::ssize(rows)));
  arrow::ArraySpan span;
  const arrow::Array* spanned = nullptr;
  ForEachStretch(rows, [&](RowRef first, uint32_t count) {
    if (chunks[first.chunk].get() != spanned) {
      spanned = chunks[first.chunk].get();
      span.SetMembers(*spanned->data());
    }
    Check(builder->AppendArraySlice(span, first.row, count));
  });
  return Unwrap(builder->Finish());
}

}  // namespace

ArrayPtr Gather(const TypePtr& type, std::span<const ArrayPtr> chunks,
                std::span<const RowRef> rows) {
  if (IsOneStretch(rows)) return chunks[rows[0].chunk]->Slice(rows[0].row, std::ssize(rows));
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
    return GatherAny(type, chunks, rows);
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
