"""One module for each system that the benchmark drives."""
