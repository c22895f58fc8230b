"""One transaction of one operation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Delete, Row, Select, Table, Update, select

from cingulum.store.rows import batches, new_id
from cingulum.store.schema import feed, operations, owners, tombstones, undo_records, undo_rows

# A row's `operation` once the write that created it has been undone.
WITHDRAWN = ""


@dataclass(frozen=True, slots=True)
class Operation:
    """What one undo takes back. It may span many transactions, as an import does."""

    action: str
    actor: str
    deliberate: bool = True
    undoes: str | None = None
    id: str = field(default_factory=lambda: new_id("o"))


class Write:
    def __init__(self, connection: Connection, counters: Row[Any], operation: Operation, now: datetime) -> None:
        self.operation = operation
        self.now = now
        self.changed: list[int] = []
        self._connection = connection
        self._before = counters._asdict()
        self.counters = dict(self._before)
        self.owner: str = self.counters["owner"]
        self._undo: list[dict[str, Any]] = []
        self._undo_rows: list[dict[str, Any]] = []

    def next(self, counter: str) -> int:
        self.counters[counter] += 1
        return int(self.counters[counter])

    def select(self, table: Table, *columns: Any) -> Select[Any]:
        return select(*columns or [table]).where(table.c.owner == self.owner)

    def update(self, table: Table) -> Update:
        return table.update().where(table.c.owner == self.owner)

    def delete(self, table: Table) -> Delete:
        return table.delete().where(table.c.owner == self.owner)

    def insert(self, table: Table, rows: Sequence[dict[str, Any]]) -> None:
        if rows:
            self._connection.execute(table.insert(), [{**row, "owner": self.owner} for row in rows])

    def run(self, statement: Any) -> None:
        self._connection.execute(statement)

    def rows(self, statement: Any, **parameters: Any) -> list[Any]:
        return list(self._connection.execute(statement, parameters).all())

    def first(self, statement: Select[Any]) -> Any:
        return self._connection.execute(statement.limit(1)).first()

    def buried(self, digests: Sequence[str]) -> set[str]:
        """Which of these name something that was erased."""
        if not self.counters["erasure"]:
            return set()
        query = self.select(tombstones, tombstones.c.digest)
        return {row[0] for some in batches(digests) for row in self.rows(query.where(tombstones.c.digest.in_(some)))}

    def note(self, ordinal: int, before: Row[Any] | None, after: str | None = None) -> None:
        """Enter a change in the feed, and keep the way back to the row as it was (None for a new one)."""
        self.changed.append(ordinal)
        if before is None:
            way_back = {"before": WITHDRAWN, "state": "forgotten", "version": None}
        elif before.operation != self.operation.id:
            way_back = {"before": before.operation, "state": before.state, "version": before._mapping.get("version")}
        else:
            return
        after = self.operation.id if after is None else after
        self._undo.append({"operation": self.operation.id, "ordinal": ordinal, "after": after, **way_back})

    def note_row(self, way_back: dict[str, Any]) -> None:
        self._undo_rows.append({"operation": self.operation.id, "serial": self.next("serial"), **way_back})

    @property
    def operation_id(self) -> str | None:
        """None if nothing changed, since then there is nothing to undo."""
        return self.operation.id if self.changed or self._undo_rows else None

    def finish(self) -> None:
        self.insert(undo_records, self._undo)
        self.insert(undo_rows, self._undo_rows)
        self.insert(feed, [{"number": self.next("feed"), "ordinal": each} for each in dict.fromkeys(self.changed)])
        done = self.operation
        if self.operation_id and not self.first(self.select(operations).where(operations.c.id == done.id)):
            row = {"id": done.id, "action": done.action, "actor": done.actor, "undoes": done.undoes, "at": self.now}
            self.insert(
                operations, [{**row, "serial": self.next("serial"), "deliberate": done.deliberate, "undone": False}]
            )
        if self.counters != self._before:
            self.run(self.update(owners).values(self.counters))
