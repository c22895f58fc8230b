"""Putting Cingulum's hooks and MCP server into a client's settings, and taking them out again."""

from cingulum.hooks.connect.status import Connection, connections

__all__ = ["Connection", "connections"]
