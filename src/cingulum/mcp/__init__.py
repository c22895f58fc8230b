"""The brain as tools for an agent."""
