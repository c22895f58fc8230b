"""A handle on the record, bound to one owner and one scope."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, FromClause, Select, Table, func, select, true

from cingulum.cognition import scopes
from cingulum.errors import StorageError
from cingulum.store import formats
from cingulum.store.database import Database
from cingulum.store.rows import new_id
from cingulum.store.schema import operations, owners
from cingulum.store.write import Operation, Write

LOCAL_OWNER = "local"


@dataclass(frozen=True, slots=True)
class Store:
    database: Database
    owner: str
    scope: str = scopes.GLOBAL

    @classmethod
    def open(cls, database: Database, owner: str = LOCAL_OWNER) -> "Store":
        formats.prepare(database)
        store = cls(database, owner)
        if not store.rows(store.select(owners)):
            store._enrol()
        return store

    def _enrol(self) -> None:
        with self.writing() as connection:
            if not self.database.is_sqlite:
                connection.execute(
                    select(func.pg_advisory_xact_lock(formats.APPLICATION_ID, func.hashtext(self.owner)))
                )
            if not connection.execute(self.select(owners)).first():
                counters = {"feed": 0, "ordinal": 0, "serial": 0, "erasure": 0}
                connection.execute(owners.insert().values(owner=self.owner, epoch=new_id("e"), **counters))

    def seen_from(self, scope: str) -> "Store":
        return replace(self, scope=scope)

    def select(self, table: Table, *columns: Any) -> Select[Any]:
        """Where every read starts: this owner's rows of one table."""
        return select(*columns or [table]).select_from(table).where(table.c.owner == self.owner)

    def in_scope(self, table: FromClause) -> ColumnElement[bool]:
        return true() if self.scope == scopes.EVERY else table.c.scope.in_(scopes.lineage(self.scope))

    def reading(self) -> AbstractContextManager[Connection]:
        return self.database.reading(self.owner)

    def writing(self) -> AbstractContextManager[Connection]:
        """A bare transaction, for rows that have no undo and no place in the feed."""
        return self.database.writing(self.owner)

    def rows(self, statement: Any, **parameters: Any) -> list[Any]:
        return self.database.rows(self.owner, statement, parameters)

    def try_writing(self) -> None:
        """A real write that changes nothing of meaning. It raises StorageError if the record does not take it."""
        self.database.try_writing(
            owners.update().where(owners.c.owner == self.owner).values(serial=owners.c.serial + 1), self.owner
        )

    def has_operation(self, id: str) -> bool:
        """False if it changed nothing."""
        return bool(self.rows(self.select(operations).where(operations.c.id == id)))

    @contextmanager
    def write(self, operation: Operation, now: datetime) -> Iterator[Write]:
        """The one write path: changes, their undo records and their feed entries commit together."""
        with self.writing() as connection:
            counters = connection.execute(self.select(owners).with_for_update()).first()
            if counters is None:
                raise StorageError(f"{self.database.name} was replaced while it was open")
            write = Write(connection, counters, operation, now)
            yield write
            write.finish()
