"""Hermes Agent's sessions: JSON files, JSON Lines logs and exports, and its state.db."""

import json
import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from cingulum.importers.formats.chat import PlainChat
from cingulum.importers.items import Item
from cingulum.importers.limits import BadFile, Unrecognised
from cingulum.importers.reading import Reading, Record
from cingulum.importers.transcript import Occurrences
from cingulum.importers.values import as_dict, digest
from cingulum.records import Turn

_SESSION_FILE = re.compile(r"\d{8}_\d{6}_\w+")
# Hermes puts these in the user's mouth.
_INJECTED = (
    "[context compaction",
    "[context summary",
    "[system:",
    "[system note:",
    "review the conversation above and",
)
# The database marks a message of several parts, such as a text and an image, in this way.
_PARTS = "\0json:"
# Compaction copies the messages that it keeps, with their times.
_MESSAGES = """
    SELECT * FROM messages WHERE id IN (
        SELECT min(id) FROM messages WHERE session_id = ? GROUP BY role, content, timestamp, tool_calls, tool_call_id
    ) ORDER BY id
"""


class Hermes(PlainChat):
    source = "hermes"

    @staticmethod
    def recognises(value: Any) -> bool:
        fields = as_dict(value)
        marks = ({"session_id", "session_start", "messages"}, {"id", "source", "started_at", "messages"})
        return fields.get("role") == "session_meta" or any(mark <= fields.keys() for mark in marks)

    def read(self, record: Record) -> Iterator[Item]:
        if "messages" in as_dict(record.value):  # a whole session, whose keys must not depend on the others
            self.occurrences = Occurrences()
        if as_dict(record.value).get("role") != "session_meta":
            yield from super().read(record)

    def session_of(self, fields: Mapping[str, Any]) -> str:
        # A log's lines do not name their session, but its file does.
        in_name = None if "messages" in fields else _SESSION_FILE.search(self.reading.entry.path.name)
        return super().session_of(fields) or (in_name[0] if in_name else "")

    def key_of(self, fields: Mapping[str, Any], turn: Turn, session: str) -> str | None:
        """One session may lie in a file, a log and the database, which agree on its words but not on its times."""
        calls = (*(call.id for call in turn.tool_calls), *(result.call for result in turn.tool_results))
        words = digest(turn.speaker, turn.text, *calls)
        return f"{words}-{self.occurrences.number(digest(session, words), timed=False)}" if session else None

    def adjust(self, turn: Turn, conversation: Mapping[str, Any]) -> Turn:
        unattended = conversation.get("source", conversation.get("platform")) in ("subagent", "cron")
        injected = turn.text.lstrip()[:100].lower().startswith(_INJECTED)
        return replace(turn, speaker="system") if turn.speaker == "user" and (unattended or injected) else turn


def _decoded(message: dict[str, Any]) -> dict[str, Any]:
    if isinstance(content := message["content"], str) and content.startswith(_PARTS):
        with suppress(ValueError, RecursionError):
            return message | {"content": json.loads(content.removeprefix(_PARTS))}
    return message


def database_records(reading: Reading) -> Iterator[Record]:
    """Each session of a state.db, shaped as `hermes sessions export` writes it, with its number as the line."""
    path = reading.entry.path
    if not isinstance(path, Path):
        raise BadFile("is a database, which cannot be read inside a zip; unpack it first")
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        database.row_factory = sqlite3.Row
        database.text_factory = lambda data: data.decode(errors="replace")
        columns = {column["name"] for column in database.execute("PRAGMA table_info(messages)")}
        if not {"session_id", "role", "content", "timestamp", "tool_calls", "tool_call_id"} <= columns:
            raise Unrecognised("is a SQLite database, but not Hermes's state.db")
        [total] = database.execute("SELECT count(*) FROM sessions").fetchone()
        for number, session in enumerate(database.execute("SELECT * FROM sessions ORDER BY started_at, id"), 1):
            messages = [_decoded(dict(row)) for row in database.execute(_MESSAGES, (session["id"],))]
            spoken = [message for message in messages if message["role"] != "session_meta"]
            yield Record({**session, "messages": spoken}, number)
            reading.advance(reading.entry.size * number // max(total, number))
