#pragma once

#include "hudi/read/slice_reader.h"
#include "hudi/timeline/plans.h"

namespace lakelet::hudi {

/// The slice that a compaction or clustering plan names. Sizes are not filled in.
FileSlice SliceOfPlan(const TableState& table, const PlannedSlice& planned);

/// Opens it with the writes that were committed before the plan at `plan_time`.
Merger OpenPlanned(const SliceReader& reader, const FileSlice& slice, const std::string& plan_time);

}  // namespace lakelet::hudi
