"""Measures every figure in docs/benchmarks.md. Each module's `run()` returns its Markdown."""
