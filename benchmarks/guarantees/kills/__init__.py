"""Kill or fail at every write step, and fill the disk: `python -m benchmarks.guarantees.kills`."""
