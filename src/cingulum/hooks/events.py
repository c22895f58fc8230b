"""An event from any client, and the turns and the evidence that its payload amounts to."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from cingulum.cognition.actions import action_of
from cingulum.importers.following import FORMATS
from cingulum.importers.messages import output_of, without_tags
from cingulum.importers.own_words import OwnWords
from cingulum.importers.values import as_dict, as_json, digest, first, first_text
from cingulum.records import Evidence, ToolCall, ToolResult, Turn

TOOL_RESULTS = ("after_tool", "failed_tool")
# What a command's output proves stands at its start or its end.
EVIDENCE_CHARACTERS = 20_000
_STATUS_LINE = re.compile(r"^(?:Exit code:?|Process exited with code) -?[1-9]", re.IGNORECASE | re.MULTILINE)
_STATUS_CHARACTERS = 200


@dataclass(frozen=True, kw_only=True)
class Event:
    """`name` is the client's word for its `kind`. `exchange` is whatever tells one prompt from the next.

    `written` is the size of the transcript when the event came.
    """

    client: str
    kind: str
    session: str
    folder: str
    transcript: str = ""
    written: int = 0
    name: str = ""
    at: float = 0.0
    exchange: str = ""
    text: str = ""
    private: bool = False
    is_wake_up: bool = False
    is_subagent: bool = False
    may_send_back: bool = False
    tool: str = ""
    call: str = ""
    input: Any = None
    output: Any = None

    @property
    def has_transcript(self) -> bool:
        return self.client in FORMATS and bool(self.transcript)

    @cached_property
    def arguments(self) -> str:
        return as_json(self.input)

    @cached_property
    def action(self) -> str:
        return action_of(self.tool, self.arguments)

    @cached_property
    def result(self) -> ToolResult:
        output, failed = _outcome(self.output)
        # Claude Code has an event for failure, so a line in the output that looks like a status is only output.
        if self.client != "claude-code":
            failed |= bool(_STATUS_LINE.search(f"{output[:_STATUS_CHARACTERS]}\n{output[-_STATUS_CHARACTERS:]}"))
        call = self.call or digest(self.exchange or str(self.at), self.tool, self.arguments)
        return ToolResult(output, not failed and self.kind != "failed_tool", call)

    @property
    def evidence(self) -> Evidence:
        action, output = (ends_of(part, EVIDENCE_CHARACTERS) for part in (self.action, self.result.output))
        return Evidence(action, output, self.result.ok)

    def turns(self) -> list[Turn]:
        """With keys, so that an event that comes twice is stored once."""
        at, own_words = datetime.fromtimestamp(self.at).astimezone(), OwnWords()
        if self.kind in TOOL_RESULTS:
            call = ToolCall(self.tool, self.arguments, self.result.call)
            key = f"hook-{digest(call.id, call.name, call.input)}"
            turns = [
                Turn("assistant", at=at, tool_calls=(call,), key=f"{key}-call"),
                Turn("tool", at=at, tool_results=(self.result,), key=f"{key}-result"),
            ]
        else:
            speaker = "assistant" if self.kind != "prompt" else "system" if self.is_wake_up else "user"
            key = f"hook-{digest(self.exchange or str(self.at), speaker, self.text)}"
            turns = [Turn(speaker, without_tags(self.text, ("oai-mem-citation", "hook_context")), at, key=key)]
        kept = map(own_words.left_out_of, turns)
        return [turn for turn in kept if turn.text.strip() or turn.tool_calls or turn.tool_results]


def ends_of(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}\n…\n{text[-most // 2 :]}"


def _outcome(response: object) -> tuple[str, bool]:
    """A tool's output, and whether its fields say that it failed."""
    fields = as_dict(_decoded(response) if isinstance(response, str) else response)
    if not fields:
        return output_of(response) if response else "", False
    status = first({**as_dict(fields.get("metadata")), **fields}, "exit_code", "exitCode")
    failed = status not in (None, 0, "0") or fields.get("success") is False
    failed |= any(fields.get(name) for name in ("error", "is_error", "isError", "interrupted"))
    if {"stdout", "stderr"} & fields.keys():
        return "\n".join(filter(None, (first_text(fields, "stdout"), first_text(fields, "stderr")))), failed
    content = first(fields, "llmContent", "output", "aggregated_output", "content")
    return as_json(fields) if content is None else output_of(content), failed


def _decoded(text: str) -> object:
    try:
        return json.loads(text) if text.startswith("{") else None
    except (ValueError, RecursionError):
        return None
