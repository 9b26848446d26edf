"""The benchmark: `./dev bench --help`."""
