"""Many owners behind one server."""
