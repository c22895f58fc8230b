"""The nightly pass."""
