#pragma once

#include <string_view>

namespace lakelet::sql {

/// Throws Error (kUnsupported) for a Spark, Hive or Hadoop setting that would change results and
/// that we do not honour. The rest only tune a JVM or a cluster, or are the user's own variables.
void CheckSparkSetting(std::string_view key, std::string_view value);

}  // namespace lakelet::sql
