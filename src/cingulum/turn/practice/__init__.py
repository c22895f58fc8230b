"""What an agent's commands show of how things are done here. Pure rules, with no model."""
