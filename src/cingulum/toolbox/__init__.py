"""The tools that a model is given, over MCP and in chat. Their schemas are in every conversation, so words are few."""
