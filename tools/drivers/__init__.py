"""Runs Lakelet and Spark from Python, for the tests and the benchmark."""
