"""The calls that cross the wire, for the server and its client alike."""
