"""The HTTP server: a JSON API and MCP, for the holders of tokens."""
