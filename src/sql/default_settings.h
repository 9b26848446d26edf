#pragma once

#include "base/options.h"
#include "storage/storage.h"

namespace lakelet::sql {

/// The settings in `hudi-defaults.conf` and `hudi.default.conf` in the folder HUDI_CONF_DIR.
Options DefaultSettings(Storage& storage);

}  // namespace lakelet::sql
