"""A simulated year of use."""
