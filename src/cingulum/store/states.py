"""What the turn loop keeps about each live session, as JSON. If it is lost, a little is said twice."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Column, MetaData, Table, Text, select

from cingulum.store.losable import LosableFile
from cingulum.store.schema import Instant

_states = Table(
    "session_states",
    MetaData(),
    Column("owner", Text, primary_key=True),
    Column("session", Text, primary_key=True),
    Column("scope", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("state", Text, nullable=False),
)


class States:
    def __init__(self, folder: Path, owner: str) -> None:
        self._file = LosableFile(folder / "working.db", _states)
        self._owner = owner

    def latest(self, limit: int | None, **equal: str) -> dict[str, dict[str, Any]]:
        query = (
            select(*_states.c["session", "state"]).filter_by(owner=self._owner, **equal).order_by(_states.c.at.desc())
        )
        with self._file.using(write=False) as connection:
            return {row.session: json.loads(row.state) for row in connection.execute(query.limit(limit))}

    def put(self, session: str, scope: str, at: datetime, state: dict[str, Any]) -> None:
        row = {
            "owner": self._owner,
            "session": session,
            "scope": scope,
            "at": at,
            "state": json.dumps(state, ensure_ascii=False),
        }
        with self._file.using(write=True) as connection:
            connection.execute(_states.insert().prefix_with("or replace"), row)

    def drop_before(self, moment: datetime) -> None:
        with self._file.using(write=True) as connection:
            connection.execute(_states.delete().where(_states.c.owner == self._owner, _states.c.at < moment))

    def close(self) -> None:
        self._file.close()
