#include "hudi/write/gap_filler.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>

namespace lakelet::hudi {

Place GapFiller::Remember(RowRef row) {
  remembered_.push_back(row);
  return {0, std::ssize(remembered_) - 1};
}

Chain& GapFiller::ChainOf(size_t key, RowRef best) {
  Chain& chain = chains_[key];
  if (chain.empty()) chain.push_back(Remember(best));
  return chain;
}

void GapFiller::MeetIncoming(size_t key, RowRef best, RowRef row, bool row_wins) {
  // A delete neither gives values nor takes any.
  if (!incoming_->DeletesAmong(std::array{best, row}).empty()) {
    if (row_wins) chains_.erase(key);
    return;
  }
  Chain& chain = ChainOf(key, best);
  chain.insert(row_wins ? chain.begin() : chain.end(), Remember(row));
}

void GapFiller::MeetStored(const FileSlice& slice, std::span<const StoredRow> rows) {
  if (rows.empty()) return;
  std::vector<Place> places;
  for (const StoredRow& row : rows) {
    Chain& chain = ChainOf(row.key, row.best);
    chain.insert(row.wins ? chain.begin() : chain.end(),
                 {static_cast<uint32_t>(parts_.size()), std::ssize(places)});
    places.push_back(row.place);
  }
  const TableSchema& schema = snapshot_->reader().schema();
  std::vector<int> columns = AllColumns(schema.visible->num_fields());
  columns.erase(columns.begin(), columns.begin() + schema.MetaColumnCount());
  const LoadedRows loaded =
      LoadRows(schema.visible, snapshot_->Open(slice).Sources(), columns, places);
  std::vector<ArrayPtr> arrays;
  arrays.reserve(columns.size());
  for (const int column : columns) arrays.push_back(loaded.pool.Take(column, loaded.rows));
  parts_.push_back(arrow::RecordBatch::Make(schema.columns, std::ssize(places), arrays));
}

void GapFiller::Finish(std::vector<RowRef>& best_by_key) {
  if (chains_.empty()) return;
  const SchemaPtr& schema = snapshot_->reader().schema().columns;
  parts_[0] = incoming_->Take(remembered_);
  std::vector<PartialSource> sources;
  sources.reserve(parts_.size());
  for (const BatchPtr& part : parts_) sources.push_back({BatchSource({part})});
  std::vector<Chain> chains;
  chains.reserve(chains_.size());
  for (auto& [key, chain] : chains_) chains.push_back(std::move(chain));
  const std::vector<ArrayPtr> combined =
      CombineRows(schema, std::move(sources), chains, snapshot_->reader().policy().is_unset)
          ->Read(0, AllColumns(schema->num_fields()));
  RowRef next{.chunk = incoming_->AddComputed(
                  *arrow::RecordBatch::Make(schema, std::ssize(chains), combined))};
  for (const auto& [key, chain] : chains_) {
    best_by_key[key] = next;
    ++next.row;
  }
}

}  // namespace lakelet::hudi
