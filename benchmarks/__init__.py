"""Benchmarks. docs/benchmarks.md gives the command for each."""
