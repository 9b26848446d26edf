#include <algorithm>
#include <map>
#include <set>

#include <arrow/type.h>

#include "base/error.h"
#include "base/text.h"
#include "paimon/read/aggregates.h"

namespace lakelet::paimon {
namespace {

using arrow::Type;

/// Items by key, in the order in which their keys first came. Java's order is that of a hash table.
class KeyedItems {
 public:
  /// The key's item, which is null until it is set.
  Cell& operator[](const Cell& key) {
    const auto [found, is_new] = positions_.try_emplace(key, items_.size());
    if (is_new) items_.emplace_back();
    return items_[found->second];
  }

  [[nodiscard]] bool Has(const Cell& key) const { return positions_.contains(key); }
  [[nodiscard]] int64_t size() const { return std::ssize(items_); }

  /// Leaves out the items that are null.
  Cell Finish() {
    std::erase(items_, Cell());
    return Cell::Nested(std::move(items_));
  }

 private:
  std::map<Cell, size_t> positions_;
  std::vector<Cell> items_;
};

/// A retraction that removes the items whose key is that of a retracted item.
Aggregate::Step RemoveByKey(std::function<Cell(const Cell&)> key_of) {
  return [key_of = std::move(key_of)](Cell all, const Cell& retracted) {
    std::set<Cell> keys;
    for (const Cell& item : retracted.items) {
      if (!IsNull(item)) keys.insert(key_of(item));
    }
    std::erase_if(all.items,
                  [&](const Cell& item) { return IsNull(item) || keys.contains(key_of(item)); });
    return all;
  };
}

Aggregate Collect(bool distinct) {
  return {
      .add =
          [distinct](Cell all, Cell input) {
            all.is_nested |= input.is_nested;
            std::ranges::move(input.items, std::back_inserter(all.items));
            std::set<Cell> seen;
            if (distinct)
              std::erase_if(all.items, [&](const Cell& item) { return !seen.insert(item).second; });
            return all;
          },
      .retract =
          [](Cell all, const Cell& retracted) {
            for (const Cell& item : retracted.items) {
              if (const auto found = std::ranges::find(all.items, item); found != all.items.end())
                all.items.erase(found);
            }
            return all;
          },
      .ignores_order = true};
}

Aggregate MergeMap() {
  return {.add = SkippingNulls([](const Cell& all, const Cell& input) {
            KeyedItems entries;
            for (const Cell* map : {&all, &input}) {
              for (const Cell& entry : map->items) entries[entry.items[0]] = entry;
            }
            return entries.Finish();
          }),
          .retract = RemoveByKey([](const Cell& entry) { return entry.items[0]; })};
}

/// An entry replaces one whose member `time` is smaller. A null value removes its key.
Aggregate MergeMapByTime(int time) {
  return {.add = SkippingNulls([time](const Cell& all, const Cell& input) {
            KeyedItems entries;
            for (const Cell& entry : all.items) entries[entry.items[0]] = entry;
            const auto time_of = [time](const Cell& entry) {
              return IsNull(entry) || IsNull(entry.items[1]) ? Cell() : entry.items[1].items[time];
            };
            for (const Cell& entry : input.items) {
              Cell& kept = entries[entry.items[0]];
              if (IsNull(entry.items[1])) {
                kept = {};
              } else if (time_of(entry) > time_of(kept)) {
                kept = entry;
              }
            }
            return entries.Finish();
          })};
}

std::vector<int> MembersNamed(const arrow::Field& field, const arrow::DataType& row,
                              const std::string& names) {
  std::vector<int> members;
  for (const std::string& name : SplitList(names)) {
    const auto member = FindField(row.fields(), name);
    if (!member)
      Fail(ErrorKind::kInvalid, "the rows in column {} have no field {}", field.name(), name);
    members.push_back(*member);
  }
  return members;
}

Cell Project(const Cell& row, const std::vector<int>& members) {
  Cell projected = Cell::Nested({});
  for (const int member : members) projected.items.push_back(row.items[member]);
  return projected;
}

/// An array of rows that is updated like a table.
struct NestedTable {
  std::string column;
  std::vector<int> key;
  std::vector<int> sequence;
  std::string on_null_key;
  int64_t limit = 0;
  bool is_partial = false;

  [[nodiscard]] bool Accepts(const Cell& row) const {
    if (IsNull(row)) return false;
    if (on_null_key == "merge" ||
        std::ranges::none_of(key, [&](int member) { return IsNull(row.items[member]); }))
      return true;
    if (on_null_key != "ignore")
      Fail(ErrorKind::kInvalid, "a row in column {} has a null in its nested key", column);
    return false;
  }

  void Update(Cell& kept, const Cell& row) const {
    if (IsNull(kept) || (!is_partial && Project(row, sequence) >= Project(kept, sequence)))
      kept = row;
    for (size_t i = 0; is_partial && i < row.items.size(); ++i) {
      if (!IsNull(row.items[i])) kept.items[i] = row.items[i];
    }
  }

  Cell operator()(Cell all, const Cell& input) const {
    if (IsNull(input)) return all;
    KeyedItems rows;
    for (const Cell* source : {static_cast<const Cell*>(&all), &input}) {
      for (const Cell& row : source->items) {
        if (!Accepts(row)) continue;
        const Cell identity = key.empty() ? Cell{rows.size()} : Project(row, key);
        if (source == &all || rows.size() < limit || rows.Has(identity))
          Update(rows[identity], row);
      }
    }
    return rows.Finish();
  }
};

Aggregate NestedUpdate(const arrow::Field& field, const Options& options, bool is_partial) {
  const arrow::DataType& row = *field.type()->field(0)->type();
  const NestedTable table{
      .column = field.name(),
      .key = MembersNamed(field, row, FieldOption(options, field, "nested-key")),
      .sequence = MembersNamed(field, row, FieldOption(options, field, "nested-sequence-field")),
      .on_null_key = ToLower(FieldOption(options, field, "nested-key-null-strategy", "merge")),
      .limit = is_partial
                   ? INT64_MAX
                   : GetIntOption(options, "fields." + field.name() + ".count-limit", INT64_MAX),
      .is_partial = is_partial};
  if (!is_partial) {
    return {.add = table, .retract = RemoveByKey([key = table.key](const Cell& item) {
                            return key.empty() ? item : Project(item, key);
                          })};
  }
  if (table.key.empty())
    Fail(ErrorKind::kInvalid, "nested_partial_update needs 'fields.{}.nested-key'", field.name());
  return {.add = table};
}

}  // namespace

std::optional<Aggregate> MakeCollectionAggregate(const std::string& name, const arrow::Field& field,
                                                 const Options& options) {
  const arrow::DataType& type = *field.type();
  if (type.id() == Type::LIST) {
    if (name == "collect")
      return Collect(EqualsIgnoreCase(FieldOption(options, field, "distinct"), "true"));
    const bool is_partial = name == "nested_partial_update";
    if ((is_partial || name == "nested_update") && type.field(0)->type()->id() == Type::STRUCT)
      return NestedUpdate(field, options, is_partial);
  }
  if (type.id() != Type::MAP) return std::nullopt;
  if (name == "merge_map") return MergeMap();
  const arrow::DataType& value = *type.field(0)->type()->field(1)->type();
  if (name != "merge_map_with_keytime" || value.id() != Type::STRUCT) return std::nullopt;
  const std::vector<int> time = MembersNamed(field, value, FieldOption(options, field, "ts-field"));
  return MergeMapByTime(time.empty() ? value.num_fields() - 1 : time[0]);
}

}  // namespace lakelet::paimon
