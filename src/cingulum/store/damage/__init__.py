"""Look into SQLite files that may be damaged, and copy out what can be read."""
