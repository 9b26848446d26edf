#pragma once

#include "table/table.h"

namespace lakelet::paimon {

const Format& PaimonFormat();

}  // namespace lakelet::paimon
