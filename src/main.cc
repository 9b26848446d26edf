#include "cli/cli.h"

int main(int argc, char** argv) { return lakelet::cli::Main(argc, argv); }
