"""Claude Code's transcripts: a JSON record to a line, most of them the client's own bookkeeping."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from cingulum.importers.items import Conversation, Item, Place
from cingulum.importers.limits import BadRecord
from cingulum.importers.messages import turn_of, without_tags
from cingulum.importers.reading import Format, Reading, Record
from cingulum.importers.relayed import RELAYED
from cingulum.importers.transcript import Transcript
from cingulum.importers.values import as_dict, first_text, require_dict
from cingulum.records import Turn

# From the least to the most deliberate.
_TITLE_FIELDS = {"summary": "summary", "ai-title": "aiTitle", "custom-title": "customTitle"}
_BOOKKEEPING = ("file-history-snapshot", "queue-operation", "permission-mode", "last-prompt", *_TITLE_FIELDS)
_INJECTED_TAGS = (
    *("system-reminder", "user-prompt-submit-hook", "session-start-hook", "ide_selection", "ide_opened_file"),
    *("ide_diagnostics", "local-command-caveat", "local-command-stdout", "local-command-stderr"),
)
_NOISE = ("[Request interrupted by user", "Caveat: The messages below were generated", "<ide_", "<local-command-")
_COMMAND = ("<command-name>", "<command-message>")
_NOT_THE_PERSON = ("<bash-", *RELAYED)


class ClaudeCode(Format):
    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self._transcripts: dict[str, Transcript] = {}
        self._current: Transcript | None = None
        self._session = ""
        self._title = (-1, "")

    @staticmethod
    def recognises(value: Any) -> bool:
        fields = as_dict(value)
        if fields.get("type") in ("user", "assistant") and "content" in as_dict(fields.get("message")):
            return bool({"uuid", "sessionId", "cwd"} & fields.keys())
        return fields.get("type") in _BOOKKEEPING or {"type", "isSidechain"} <= fields.keys()

    def read(self, record: Record) -> Iterator[Item]:
        fields = require_dict(record.value)
        kind = first_text(fields, "type")
        if not kind:
            raise BadRecord("the record has no type")
        if kind in _TITLE_FIELDS:
            rank, title = list(_TITLE_FIELDS).index(kind), first_text(fields, _TITLE_FIELDS[kind])
            if title and rank >= self._title[0]:
                self._title = rank, title
                yield from self._current.retitle(title) if self._current else ()
        elif turn := _turn(kind, fields):
            at = yield from self.reading.time(fields.get("timestamp"), record.line)
            yield from self._transcript(fields).add(replace(turn, at=at, key=first_text(fields, "uuid")), record.line)

    def finish(self) -> Iterator[Item]:
        for transcript in self._transcripts.values():
            yield from transcript.release()

    def _transcript(self, fields: Mapping[str, Any]) -> Transcript:
        self._session = name = first_text(fields, "sessionId", "session_id") or self._session
        in_name = re.match(r"agent-([\w-]+)", self.reading.entry.path.name)
        agent = first_text(fields, "agentId") or (in_name[1] if in_name else "")
        # A subagent's records carry the id of the session that started it.
        if fields.get("isSidechain") and agent and agent not in name:
            name = f"{name}-agent-{agent}".lstrip("-")
        if name not in self._transcripts:
            # The first folder is the project's. Later ones are wherever the shell has wandered.
            place = Place(folder=first_text(fields, "cwd") or None)
            conversation = Conversation(name, "claude-code", self._title[1], place)
            self._transcripts[name] = Transcript(self.reading, conversation)
        self._current = self._transcripts[name]
        return self._current


def _turn(kind: str, fields: Mapping[str, Any]) -> Turn | None:
    attachment = as_dict(fields.get("attachment"))
    # What the person typed while the model was working is recorded only as an attachment.
    if kind == "attachment" and attachment.get("type") == "queued_command":
        is_typed = attachment.get("commandMode") in (None, "prompt")
        return _prompt("user" if is_typed else "system", attachment.get("prompt"), {**fields, **attachment})
    if kind not in ("user", "assistant"):
        return None
    message = require_dict(fields.get("message"), "the message")
    if not isinstance(message.get("content"), str | list):
        raise BadRecord("the message has no content")
    if kind == "user":
        return _prompt("user", message["content"], fields)
    is_from_client = fields.get("isApiErrorMessage") or message.get("model") == "<synthetic>"
    return None if is_from_client else turn_of("assistant", message["content"])


def _prompt(speaker: str, content: object, fields: Mapping[str, Any]) -> Turn:
    """What was sent to the model in the user's name, of which only some is the person's."""
    turn = turn_of(speaker, content)
    text = without_tags(turn.text, _INJECTED_TAGS)
    opening = text.lstrip()
    is_bare_command = opening.startswith(_COMMAND) and not re.search(r"<command-args>\s*[^<\s]", text)
    if is_bare_command or opening.startswith(_NOISE) or (fields.get("isMeta") and not fields.get("isCompactSummary")):
        text = ""
    origin = first_text(as_dict(fields.get("origin")), "kind")
    is_relayed = origin != "human" and (fields.get("isSidechain") or origin not in ("", "cli", "user"))
    if turn.tool_results and not text:
        speaker = "tool"
    elif is_relayed or fields.get("isCompactSummary") or opening.startswith((*_COMMAND, *_NOT_THE_PERSON)):
        speaker = "system"
    results = tuple(
        replace(result, output=without_tags(result.output, ("system-reminder",))) for result in turn.tool_results
    )
    return replace(turn, speaker=speaker, text=text, tool_results=results)
