"""The tokens that language models have used, by day, model and purpose. If it is lost, the day starts again."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Boolean, Column, Connection, Date, Integer, MetaData, Table, Text, func, select
from sqlalchemy.dialects.sqlite import insert

from cingulum.errors import CapReached
from cingulum.records import Usage
from cingulum.store.losable import LosableFile

_COUNTS = ("calls", "failed", "input", "output", "cached")
_spending = Table(
    "spending",
    MetaData(),
    Column("owner", Text, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("model", Text, primary_key=True),
    Column("purpose", Text, primary_key=True),
    Column("capped", Boolean, primary_key=True),
    *(Column(name, Integer, nullable=False) for name in _COUNTS),
)


@dataclass(frozen=True, slots=True)
class Spent:
    """`calls` includes the `failed` ones, and `input` the `cached` tokens. `capped` use counts towards the cap."""

    day: date
    model: str
    purpose: str
    capped: bool
    calls: int
    failed: int
    input: int
    output: int
    cached: int


def _add(connection: Connection, key: dict[str, Any], **counts: int) -> None:
    added = {name: _spending.c[name] + count for name, count in counts.items()}
    row = insert(_spending).values(key | dict.fromkeys(_COUNTS, 0) | counts)
    connection.execute(row.on_conflict_do_update(index_elements=list(key), set_=added))


@dataclass(frozen=True, slots=True)
class Bill:
    """What is `held` is counted as spent already, so a process that dies in a call leaves it counted."""

    file: LosableFile
    key: dict[str, Any]
    held: Usage

    def settle(self, usage: Usage, *, failed: bool) -> None:
        more = {"input": usage.input - self.held.input, "output": usage.output - self.held.output}
        with self.file.using(write=True) as connection:
            _add(connection, self.key, calls=1, failed=int(failed), cached=usage.cached, **more)


class Spending:
    def __init__(self, folder: Path, owner: str, clock: Callable[[], datetime]) -> None:
        self._file = LosableFile(folder / "working.db", _spending)
        self._owner = owner
        self._clock = clock

    def open(self, model: str, purpose: str, most: Usage, cap: int | None) -> Bill:
        """The check and the reservation are one transaction, so callers that race cannot share the same room."""
        today = {"owner": self._owner, "day": self._clock().date(), "capped": cap is not None}
        key = today | {"model": model, "purpose": purpose}
        if cap is None:
            return Bill(self._file, key, Usage())
        total = select(func.sum(_spending.c.input + _spending.c.output)).select_from(_spending).filter_by(**today)
        with self._file.using(write=True) as connection:
            used, needed = connection.scalar(total) or 0, most.input + most.output
            if used + needed > cap:
                raise CapReached(
                    f"background work has used {used:,} of today's {cap:,} tokens, and {purpose} may need"
                    f" {needed:,} more; the cap is model.daily_tokens"
                )
            _add(connection, key, input=most.input, output=most.output)
        return Bill(self._file, key, most)

    def since(self, day: date) -> list[Spent]:
        columns = [column for column in _spending.c if column.name != "owner"]
        query = select(*columns).where(_spending.c.owner == self._owner, _spending.c.day >= day)
        with self._file.using(write=False) as connection:
            rows = connection.execute(query.order_by(_spending.c.day.desc(), *_spending.c["model", "purpose"]))
            return [Spent(*row) for row in rows]

    def close(self) -> None:
        self._file.close()
