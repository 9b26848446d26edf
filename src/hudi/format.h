#pragma once

#include "table/table.h"

namespace lakelet::hudi {

/// Apache Hudi. The only header of this layer that the layers above include.
const Format& HudiFormat();

}  // namespace lakelet::hudi
