#pragma once

namespace lakelet::cli {

/// The `lakelet` program. Returns its exit code.
int Main(int argc, char** argv);

}  // namespace lakelet::cli
