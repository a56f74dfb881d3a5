"""Speed and memory. Run them as `python -m benchmarks`; docs/benchmarks.md has the results."""
