#include "table/key_index.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/builder.h>

#include "base/arrow_status.h"

namespace lakelet {
namespace {

uint64_t Hash(int64_t key) {
  const __uint128_t product = __uint128_t{static_cast<uint64_t>(key)} * 0x9e3779b97f4a7c15;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

uint64_t Hash(std::string_view key) { return std::hash<std::string_view>()(key); }

/// Calls `action` with the keys as their own array class.
template <typename Action>
auto WithKeys(const arrow::Array& keys, const Action& action) {
  if (keys.type_id() == arrow::Type::INT64) {
    return action(static_cast<const arrow::Int64Array&>(keys));
  }
  return action(static_cast<const arrow::BinaryArray&>(keys));
}

/// How many bytes all keys start with, such as a field's name or a date.
size_t SharedPrefix(const arrow::Array& keys) {
  if (keys.type_id() == arrow::Type::INT64) return 0;
  const auto& texts = static_cast<const arrow::BinaryArray&>(keys);
  std::string_view prefix = texts.GetView(0);
  for (int64_t row = 1; row < texts.length() && !prefix.empty(); ++row) {
    prefix = {prefix.begin(), std::ranges::mismatch(prefix, texts.GetView(row)).in1};
  }
  return prefix.size();
}

ArrayPtr IntegerKeys(std::vector<int64_t> values) {
  const int64_t count = std::ssize(values);
  return std::make_shared<arrow::Int64Array>(count, arrow::Buffer::FromVector(std::move(values)));
}

template <typename Stored>
ArrayPtr Widen(const arrow::Array& column) {
  const auto* values = column.data()->GetValues<Stored>(1);
  return IntegerKeys({values, values + column.length()});
}

/// Merges if the entries are a few sorted runs, as those of sorted files are.
template <typename Entry, typename Less>
void SortRuns(std::vector<Entry>& entries, const Less& less) {
  constexpr size_t kFewRuns = 64;
  std::vector bounds = {entries.begin()};
  while (bounds.back() != entries.end()) {
    if (bounds.size() > kFewRuns) return std::sort(entries.begin(), entries.end(), less);
    bounds.push_back(std::is_sorted_until(bounds.back(), entries.end(), less));
  }
  const size_t runs = bounds.size() - 1;
  for (size_t width = 1; width < runs; width *= 2) {
    for (size_t run = 0; run + width < runs; run += 2 * width) {
      std::inplace_merge(bounds[run], bounds[run + width],
                         bounds[std::min(run + (2 * width), runs)], less);
    }
  }
}

}  // namespace

template <typename Key>
size_t KeyIndex::Table<Key>::SlotOf(Key key, uint64_t hash) const {
  const size_t mask = slots.size() - 1;
  size_t slot = (hash >> 4) & mask;
  while (slots[slot] != 0 && keys[slots[slot] - 1] != key) slot = (slot + 1) & mask;
  return slot;
}

template <typename Key>
void KeyIndex::Table<Key>::Grow() {
  slots.assign(std::max<size_t>(64, slots.size() * 4), 0);
  seen.assign(slots.size() / 4, 0);
  for (const Key key : std::exchange(keys, {})) Add(key);
}

template <typename Key>
uint32_t KeyIndex::Table<Key>::Add(Key key) {
  if (keys.size() * 2 >= slots.size()) Grow();
  const uint64_t hash = Hash(key);
  uint32_t& slot = slots[SlotOf(key, hash)];
  if (slot == 0) {
    if (keys.empty() || key < min) min = key;
    if (keys.empty() || key > max) max = key;
    keys.push_back(key);
    slot = static_cast<uint32_t>(keys.size());
    seen[(hash >> 6) & (seen.size() - 1)] |= uint64_t{1} << (hash & 63);
  }
  return slot - 1;
}

template <typename Key>
template <typename Column>
std::vector<KeyIndex::Match> KeyIndex::Table<Key>::Find(const Column& column) const {
  std::vector<Match> matches;
  if (keys.empty()) return matches;
  // Without a branch for each row, in blocks that stay in the cache.
  std::array<uint32_t, 1024> candidates{};
  const size_t mask = seen.size() - 1;
  const auto rows = static_cast<uint32_t>(column.length());
  for (uint32_t first = 0; first < rows; first += candidates.size()) {
    const uint32_t end = std::min<uint32_t>(rows, first + candidates.size());
    size_t count = 0;
    for (uint32_t row = first; row < end; ++row) {
      const uint64_t hash = Hash(column.GetView(row));
      candidates[count] = row;
      count += (seen[(hash >> 6) & mask] >> (hash & 63)) & 1;
    }
    for (const uint32_t row : std::span(candidates).first(count)) {
      const Key key = column.GetView(row);
      if (const uint32_t slot = slots[SlotOf(key, Hash(key))]) matches.push_back({row, slot - 1});
    }
  }
  return matches;
}

template <typename Key>
bool KeyIndex::Table<Key>::MayOverlap(Key low, Key high) const {
  constexpr size_t kFewKeys = 4096;
  if (keys.empty() || max < low || high < min) return false;
  return keys.size() > kFewKeys ||
         std::ranges::any_of(keys, [&](Key key) { return low <= key && key <= high; });
}

std::vector<uint32_t> KeyIndex::Add(const ArrayPtr& keys) {
  std::vector<uint32_t> numbers(keys->length());
  const auto add = [&](auto& table, const auto& column) {
    for (int64_t row = 0; row < column.length(); ++row) {
      numbers[row] = table.Add(column.GetView(row));
    }
  };
  if (keys->type_id() == arrow::Type::INT64) {
    add(integers_, static_cast<const arrow::Int64Array&>(*keys));
  } else {
    arrays_.push_back(keys);
    add(strings_, static_cast<const arrow::BinaryArray&>(*keys));
  }
  return numbers;
}

std::vector<KeyIndex::Match> KeyIndex::Find(const arrow::Array& keys) const {
  if (keys.type_id() == arrow::Type::INT64) {
    return integers_.Find(static_cast<const arrow::Int64Array&>(keys));
  }
  return strings_.Find(static_cast<const arrow::BinaryArray&>(keys));
}

bool KeyIndex::MayOverlap(const ColumnRange& range) const {
  if (size() == 0) return false;
  if (range.min.index() != range.max.index()) return true;
  if (const auto* low = std::get_if<int64_t>(&range.min); low && strings_.keys.empty()) {
    return integers_.MayOverlap(*low, std::get<int64_t>(range.max));
  }
  if (const auto* low = std::get_if<std::string>(&range.min); low && integers_.keys.empty()) {
    return strings_.MayOverlap(*low, std::get<std::string>(range.max));
  }
  return true;
}

ArrayPtr AsKeys(const ArrayPtr& column) {
  if (column->type_id() == arrow::Type::INT64 || arrow::is_binary_like(column->type_id())) {
    return column;
  }
  const int width = column->type()->byte_width();
  if (width == 1) return Widen<int8_t>(*column);
  if (width == 2) return Widen<int16_t>(*column);
  if (width == 4) return Widen<int32_t>(*column);
  if (width == 8) return Widen<int64_t>(*column);
  if (column->type_id() == arrow::Type::BOOL) {
    const auto& flags = static_cast<const arrow::BooleanArray&>(*column);
    std::vector<int64_t> values(flags.length());
    for (int64_t row = 0; row < flags.length(); ++row) values[row] = flags.Value(row) ? 1 : 0;
    return IntegerKeys(std::move(values));
  }
  const auto& fixed = static_cast<const arrow::FixedSizeBinaryArray&>(*column);
  arrow::BinaryBuilder bytes;
  for (int64_t row = 0; row < fixed.length(); ++row) Check(bytes.Append(fixed.GetView(row)));
  return Unwrap(bytes.Finish());
}

std::vector<uint32_t> SortKeys(const arrow::Array& keys) {
  std::vector<uint32_t> order(keys.length());
  std::iota(order.begin(), order.end(), 0);
  WithKeys(keys, [&](const auto& column) {
    const auto key = [&](uint32_t row) { return column.GetView(row); };
    if (std::ranges::is_sorted(order, {}, key)) return;
    // Sorting numbers that lie side by side is several times faster than going through the column.
    std::vector<std::pair<uint64_t, uint32_t>> entries;
    entries.reserve(order.size());
    [[maybe_unused]] const size_t shared = SharedPrefix(keys);
    for (const uint32_t row : order) {
      if constexpr (std::is_same_v<decltype(key(row)), int64_t>) {
        entries.emplace_back(static_cast<uint64_t>(key(row)) ^ (uint64_t{1} << 63), row);
      } else {
        uint64_t start = 0;
        key(row).copy(reinterpret_cast<char*>(&start), sizeof start, shared);
        entries.emplace_back(__builtin_bswap64(start), row);
      }
    }
    SortRuns(entries, [&](const auto& a, const auto& b) {
      if (a.first != b.first) return a.first < b.first;
      return std::pair(key(a.second), a.second) < std::pair(key(b.second), b.second);
    });
    std::ranges::transform(entries, order.begin(), [](const auto& entry) { return entry.second; });
  });
  return order;
}

bool SameKey(const arrow::Array& keys, int64_t a, int64_t b) {
  return WithKeys(keys, [&](const auto& column) { return column.GetView(a) == column.GetView(b); });
}

std::vector<uint32_t> GroupRows(std::span<const ArrayPtr> columns, int64_t rows) {
  std::vector<uint32_t> groups(rows);
  for (const ArrayPtr& column : columns) {
    std::vector<uint32_t> numbers = KeyIndex().Add(AsKeys(column));
    if (&column != columns.data() || column->null_count() != 0) {
      std::vector<int64_t> pairs(rows);
      for (int64_t row = 0; row < rows; ++row) {
        pairs[row] = (int64_t{groups[row]} << 32) | (column->IsNull(row) ? 0 : numbers[row] + 1);
      }
      numbers = KeyIndex().Add(IntegerKeys(std::move(pairs)));
    }
    groups = std::move(numbers);
  }
  return groups;
}

}  // namespace lakelet
