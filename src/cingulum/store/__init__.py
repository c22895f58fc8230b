"""The record, and all SQL."""
