"""Leaves out of a conversation what the brain itself put there, which would otherwise come back as evidence."""

import re
from dataclasses import replace

from cingulum.cognition.fence import CLOSE, without_fenced
from cingulum.records import ToolCall, Turn

# Each client joins the server's name to the tool's in its own way.
_OWN_TOOL = re.compile(r"cingulum[\W_]+([a-z]+)$", re.IGNORECASE)
# Cursor names no server, so these are known by the tool's name and its first argument.
_UNNAMED_SERVER = {"MCP:recall": '"query"', "MCP:read": '"id"', "MCP:remember": '"title"'}
_RECALLING_TOOLS = ("recall", "read")
_RECALLING_COMMAND = re.compile(r'"(?:command|cmd)": ?"(?:[^\s"]*/)?cingulum (?:recall|show|list)\b(?:\\"|[^"\\;&])*"')
# What clients put round a hook's text when they hand it to the model.
_WRAPPING = re.compile(r"Stop hook feedback:|</?(?:hook_\w+|system-reminder)\b[^<>]*>|\[[^\[\]\n]*cingulum-hook.*?\]:")


def is_own_tool(name: str, arguments: str = "") -> bool:
    return bool(_OWN_TOOL.search(name)) or (name in _UNNAMED_SERVER and _UNNAMED_SERVER[name] in arguments)


def is_own_message(text: str) -> bool:
    """Whether nothing in it is anyone else's, as when an audit sends the agent back."""
    return CLOSE in text and not _WRAPPING.sub("", without_fenced(text)).strip()


def _recalls(call: ToolCall) -> bool:
    if is_own_tool(call.name, call.input):
        return call.name.lower().endswith(_RECALLING_TOOLS)
    return bool(_RECALLING_COMMAND.search(call.input))


class OwnWords:
    """Follows one conversation in order, since a result names only the id of its call."""

    def __init__(self) -> None:
        self._recalls: set[str] = set()

    def left_out_of(self, turn: Turn) -> Turn:
        """A recall keeps its call and an empty result, which show that the agent looked."""
        for call in turn.tool_calls:
            (self._recalls.add if _recalls(call) else self._recalls.discard)(call.id)
        if any(result.call in self._recalls for result in turn.tool_results):
            results = [replace(each, output="") if each.call in self._recalls else each for each in turn.tool_results]
            turn = replace(turn, tool_results=tuple(results))
        return replace(turn, text="") if is_own_message(turn.text) else turn
