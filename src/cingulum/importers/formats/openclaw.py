"""OpenClaw's sessions: a header line, then messages among the client's events."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from cingulum.importers.items import Conversation, Item, Place
from cingulum.importers.limits import BadRecord
from cingulum.importers.messages import speaker_of, turn_of_message
from cingulum.importers.reading import Format, Reading, Record
from cingulum.importers.transcript import Transcript
from cingulum.importers.values import as_dict, first_text, plain_fields, require_dict
from cingulum.records import ToolCall, ToolResult, Turn

# OpenClaw puts these in the user's mouth.
_INJECTED = (
    *("Read HEARTBEAT.md", "[cron:", "[Subagent Context]", "[System Message]"),
    *("A new session was started via", "Pre-compaction memory flush"),
)
# What its gateway puts before a message: blocks about the channel and the sender, and the time.
_ENVELOPE = re.compile(
    r"(?:[A-Z][\w ]{0,60} \(untrusted[\w ,]{0,60}\):\n```json\n(?:[^`\n].*\n)*+```\s*)*+"
    r"(?:\[[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]{0,20}\] )?"
)
_REPLY_TAG = re.compile(r"\[\[reply_to(?:_current|: ?[\w-]+)\]\]\s*")
_ADDED = {"user": _ENVELOPE, "assistant": _REPLY_TAG}


class OpenClaw(Format):
    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self._transcript = Transcript(reading, Conversation("", "openclaw"))

    @staticmethod
    def recognises(value: Any) -> bool:
        fields = as_dict(value)
        if fields.get("type") == "session":
            return "id" in fields and bool({"version", "cwd"} & fields.keys()) and "messages" not in fields
        return fields.get("type") == "message" and "parentId" in fields and "role" in as_dict(fields.get("message"))

    def read(self, record: Record) -> Iterator[Item]:
        fields = require_dict(record.value)
        kind = first_text(fields, "type")
        if kind == "session":
            yield from self.finish()
            started = yield from self.reading.time(fields.get("timestamp"), record.line)
            place = Place(folder=first_text(fields, "cwd") or None)
            conversation = Conversation(first_text(fields, "id"), "openclaw", place=place)
            self._transcript = Transcript(self.reading, conversation, started)
        elif kind == "session_info":
            yield from self._transcript.retitle(first_text(fields, "name"))
        elif kind in ("message", "compaction", "branch_summary"):
            turn = _turn(fields) if kind == "message" else Turn("system", first_text(fields, "summary"))
            written = fields.get("timestamp") or as_dict(fields.get("message")).get("timestamp")
            at = yield from self.reading.time(written, record.line)
            yield from self._transcript.add(replace(turn, at=at, key=first_text(fields, "id")), record.line)
        elif not kind:
            raise BadRecord("the record has no type")

    def finish(self) -> Iterator[Item]:
        yield from self._transcript.release()


def _turn(fields: Mapping[str, Any]) -> Turn:
    message = plain_fields(require_dict(fields.get("message"), "the message"))
    speaker = speaker_of(message.get("role"))
    if speaker == "bashExecution":
        result = ToolResult(first_text(message, "output"), not message.get("exitcode"))
        return Turn("tool", tool_calls=(ToolCall("bash", first_text(message, "command")),), tool_results=(result,))
    if not speaker:
        raise BadRecord("the message has no role")
    turn = turn_of_message(speaker, message)
    if speaker in _ADDED and (added := _ADDED[speaker].match(turn.text)):
        turn = replace(turn, text=turn.text[added.end() :])
    is_relayed = as_dict(message.get("provenance")).get("kind") not in (None, "external_user")
    is_spoken = speaker in ("assistant", "tool") or (
        speaker == "user" and not is_relayed and not turn.text.lstrip().startswith(_INJECTED)
    )
    return turn if is_spoken else replace(turn, speaker="system")
