"""Memories as Markdown files, in both directions."""
