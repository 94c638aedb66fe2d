"""Benchmarks. Each one's `run_benchmark()` prints a table and returns the measured value."""
