"""What went with each message and reply, for a person to look at later. It holds nothing that anyone wrote."""

import json
from collections.abc import Collection, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from sqlalchemy import Column, ColumnElement, Index, Integer, MetaData, Table, Text, func, select
from sqlalchemy.schema import CreateIndex

from cingulum.store.losable import LosableFile
from cingulum.store.rows import batches
from cingulum.store.schema import Instant

# About twenty thousand messages.
MAX_NOTES = 100_000

_notes = Table(
    "notes",
    MetaData(),
    Column("number", Integer, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("owner", "session", "exchange", "what", "subject", "detail")),
    Column("at", Instant, nullable=False),
    Index("notes_by_session", "owner", "session"),
    Index("notes_by_subject", "owner", "subject", "what"),
)


class Note(NamedTuple):
    """One `exchange` is a message with all that was done about it.

    The `subject` of a message or a reply is its mark. That of what was shown, or of a call on its use, is its id.
    The web chat notes each answer and its sources by their ids, under the id of the answer's turn as the exchange.
    """

    session: str
    exchange: str
    at: datetime
    what: Literal["message", "reply", "shown", "call", "answer", "source"]
    subject: str
    detail: dict[str, Any]


class NoteFile:
    def __init__(self, path: Path, owner: str) -> None:
        self._file = LosableFile(path, _notes)
        self._owner = owner

    def add(self, notes: Sequence[Note]) -> None:
        if not notes:
            return
        rows = [{**note._asdict(), "owner": self._owner, "detail": json.dumps(note.detail)} for note in notes]
        with self._file.using(write=True) as connection:
            for index in _notes.indexes:
                connection.execute(CreateIndex(index, if_not_exists=True))
            connection.execute(_notes.insert(), rows)
            newest = select(func.max(_notes.c.number)).scalar_subquery()
            connection.execute(_notes.delete().where(_notes.c.number <= newest - MAX_NOTES))

    def of_session(self, session: str, limit: int) -> list[Note]:
        """The latest, oldest first."""
        return self._latest(limit, _notes.c.session == session)[::-1]

    def showing(self, id: str, limit: int) -> list[Note]:
        """Newest first."""
        return self._latest(limit, _notes.c.subject == id, _notes.c.what == "shown")

    def erase(self, ids: Collection[str]) -> None:
        """All of these sessions, and each mention of these memories, turns and entries."""
        with self._file.using(write=True) as connection:
            for some in batches(list(ids)):
                for column in _notes.c["session", "subject"]:
                    connection.execute(_notes.delete().where(_notes.c.owner == self._owner, column.in_(some)))

    def close(self) -> None:
        self._file.close()

    def _latest(self, limit: int, *chosen: ColumnElement[bool]) -> list[Note]:
        if not self._file.exists():
            return []
        query = select(*_notes.c[Note._fields]).where(_notes.c.owner == self._owner, *chosen)
        with self._file.using(write=False) as connection:
            rows = connection.execute(query.order_by(_notes.c.number.desc()).limit(limit))
            return [Note(*row)._replace(detail=json.loads(row.detail)) for row in rows]
