"""How a message opens when Claude Code sends it in the user's name. The hook imports this, so it imports nothing."""

# A hook's payload tells these from a typed prompt by nothing else.
RELAYED = (
    *("<task-notification", "<teammate-message", "<agent-message", "<cross-session-message"),
    *("Another Claude session sent a message", "Stop hook feedback:"),
    "This session is being continued from a previous conversation",
)
