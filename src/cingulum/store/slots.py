"""Working memory's slots. They fade in minutes, so they live in the file that can be lost."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Boolean, Column, Connection, Integer, MetaData, Table, Text, select

from cingulum.store.losable import LosableFile
from cingulum.store.schema import Instant

_slots = Table(
    "slots",
    MetaData(),
    Column("owner", Text, primary_key=True),
    Column("scope", Text, primary_key=True),
    Column("session", Text, primary_key=True),
    Column("text", Text, primary_key=True),
    Column("thread", Boolean, nullable=False),
    Column("times", Integer, nullable=False),
    Column("at", Instant, nullable=False),
    Column("memory", Text),
)


class Held(NamedTuple):
    scope: str
    session: str
    text: str
    thread: bool
    times: int
    at: datetime
    memory: str | None


class SlotTable:
    def __init__(self, connection: Connection, owner: str) -> None:
        self._connection = connection
        self._mine = _slots.c.owner == owner
        self._owner = owner

    def latest(self, limit: int | None, **equal: str) -> list[Held]:
        query = select(*_slots.c[Held._fields]).where(self._mine).filter_by(**equal).order_by(_slots.c.at.desc())
        return list(map(Held._make, self._connection.execute(query.limit(limit))))

    def put(self, held: Held) -> None:
        self._connection.execute(_slots.insert().prefix_with("or replace").values(owner=self._owner, **held._asdict()))

    def drop(self, held: Held) -> None:
        chosen = _slots.delete().where(self._mine).filter_by(scope=held.scope, session=held.session, text=held.text)
        self._connection.execute(chosen)

    def drop_before(self, moment: datetime) -> None:
        self._connection.execute(_slots.delete().where(self._mine, _slots.c.at < moment))


class Slots:
    def __init__(self, folder: Path, owner: str) -> None:
        self._file = LosableFile(folder / "working.db", _slots)
        self._owner = owner

    @contextmanager
    def using(self, *, write: bool) -> Iterator[SlotTable]:
        with self._file.using(write=write) as connection:
            yield SlotTable(connection, self._owner)

    def close(self) -> None:
        self._file.close()
