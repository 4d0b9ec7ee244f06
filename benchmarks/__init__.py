"""Benchmarks against baseline libraries, measured in the same run. See docs/performance.md."""
