"""A faculty's own records: typed, redacted, and undone, exported and erased with the rest of the brain."""

import json
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, cast

from sqlalchemy import Row

from cingulum.cognition import scopes
from cingulum.errors import InvalidInput, NotFound
from cingulum.intake import gate
from cingulum.intake.desk import Desk
from cingulum.store import entries, veiling
from cingulum.store.rows import new_id
from cingulum.store.write import Operation, Write

if TYPE_CHECKING:
    from pydantic import TypeAdapter

# A field whose name begins so holds a person's say-so, and an import that is not trusted drops it.
APPROVED = "approved"
_TIME = "$time"


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A subclass adds fields with defaults: JSON values, datetimes, and tuples and dicts of those.

    `key` is a name to find it by, and `at` its last change. It is erased with any of its `sources`, which are the ids
    of the memories, turns, sessions or entries that its words came from. It is out of sight while all are forgotten.
    """

    KIND: ClassVar[str]
    # Entries in these states are done with, and are read only when asked for.
    CLOSED: ClassVar[tuple[str, ...]] = ()
    # For a kind that judges its sources itself, and needs the entries of forgotten ones to do so.
    SEES_FORGOTTEN: ClassVar[bool] = False

    id: str = ""
    key: str = ""
    scope: str = ""
    state: str = ""
    at: datetime = datetime.fromtimestamp(0, UTC)  # noqa: RUF009
    sources: tuple[str, ...] = ()

    def inspect(self) -> None:
        """Raise InvalidInput if one that comes from an import cannot be used, though its types are right."""


E = TypeVar("E", bound=Entry)
_COLUMNS = frozenset(each.name for each in fields(Entry))


def row_values(
    key: str, scope: str, state: str, at: datetime, sources: Sequence[str], data: Mapping[str, Any]
) -> dict[str, Any]:
    cleaner = gate.Gate()

    def stored(value: Any, under: str = "") -> Any:
        if isinstance(value, Mapping):
            return {stored(name): stored(each, stored(str(name))) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return [stored(each, under) for each in value]
        if isinstance(value, str) and under:
            return cleaner.clean_value(under, value)
        if isinstance(value, datetime):
            return {_TIME: value.isoformat()}
        return cleaner.clean(value, "an entry") if isinstance(value, str) else value

    packed = json.dumps({stored(name): stored(each) for name, each in data.items()}, ensure_ascii=False)
    ids = tuple(dict.fromkeys(map(entries.source_name, sources)))
    return {"key": stored(key), "scope": scope, "state": stored(state), "at": at, "sources": ids, "data": packed}


def _read(value: Any) -> Any:
    if isinstance(value, dict):
        return (
            datetime.fromisoformat(value[_TIME])
            if _TIME in value
            else {name: _read(each) for name, each in value.items()}
        )
    return tuple(map(_read, value)) if isinstance(value, list) else value


def check_imported(type: type[Entry], values: Mapping[str, Any]) -> None:
    """Raises InvalidInput unless these `row_values` make an entry of the type. Its faculty relies on them."""
    from pydantic import ValidationError

    try:
        data = _read(json.loads(values["data"]))
        entry = _adapter(cast(Hashable, type)).validate_python(
            {**data, **{name: values[name] for name in _COLUMNS - {"id"}}}
        )
    except ValidationError as error:
        fault = error.errors()[0]
        raise InvalidInput(f"the {type.KIND}'s {fault['loc'][0]} is wrong: {fault['msg']}") from None
    except (TypeError, ValueError):
        raise InvalidInput(f"the {type.KIND} has a time that cannot be read") from None
    # Pydantic would take "1" for 1, and what is stored is what was given.
    if wrong := [name for name in data.keys() - _COLUMNS if getattr(entry, name, data[name]) != data[name]]:
        raise InvalidInput(f"the {type.KIND}'s {wrong[0]} is of the wrong type")
    entry.inspect()


@cache
def _adapter(type: Any) -> "TypeAdapter[Entry]":
    from pydantic import TypeAdapter

    return TypeAdapter(type)


class Page(Generic[E]):
    """A ledger within one transaction, where what is read cannot change."""

    def __init__(self, ledger: "Ledger[E]", write: Write, undoable: bool) -> None:
        self.write = write
        self._ledger = ledger
        self._undoable = undoable

    def find(self, **equal: str) -> list[E]:
        """By any of `id`, `key`, `scope` and `state`."""
        return self._ledger.in_sight(entries.matching(self.write, self._ledger.type.KIND, **equal))

    def put(self, entry: E) -> E:
        """Gives it as it is stored: redacted, with an id and the time."""
        id = entry.id or new_id(entry.KIND[0])
        data = {each.name: getattr(entry, each.name) for each in fields(entry) if each.name not in _COLUMNS}
        values = row_values(entry.key, entry.scope, entry.state, self.write.now, entry.sources, data)
        entries.put(self.write, entry.KIND, id, values, undoable=self._undoable)
        return replace(entry, id=id, **_read(json.loads(values.pop("data"))), **values)

    def drop(self, entry: E) -> None:
        """For figures and scratch. What a person would miss is closed instead."""
        entries.put(self.write, entry.KIND, entry.id, None, undoable=self._undoable)


class Ledger(Generic[E]):
    """`revision` tells when the entries of a kind last changed, in any process. `wrote` hears of each write."""

    def __init__(self, desk: Desk, type: type[E], revision: Callable[[str], str], wrote: Callable[[], None]) -> None:
        self.type = type
        self._desk = desk
        self._revision = revision
        self._wrote = wrote
        self._names = {each.name for each in fields(type)} - _COLUMNS
        self._open: tuple[str, list[E]] = "", []

    def open(self, scope: str) -> list[E]:
        """Those that a scope sees and that are not closed, oldest change first. They are cached."""
        held = self._open
        if held[0] != (revision := self._revision(self.type.KIND)):
            rows = entries.matching(self._desk.store, self.type.KIND, without=self.type.CLOSED)
            held = self._open = revision, self.in_sight(rows)
        return _seen(held[1], scope)

    def find(self, seen_from: str = scopes.EVERY, **equal: str) -> list[E]:
        """In any state, by any of `id`, `key`, `scope` and `state`."""
        return _seen(self.in_sight(entries.matching(self._desk.store, self.type.KIND, **equal)), seen_from)

    def forgotten(self) -> list[E]:
        """Those that are out of sight, for a faculty that keeps something of theirs outside the record."""
        return [self.of(row) for row in entries.matching(self._desk.store, self.type.KIND) if veiling.is_veiled(row)]

    def get(self, id: str) -> E:
        """By its id, or the first characters of it."""
        try:
            row = self._desk.named(id, "entry").row
        except NotFound:
            row = None
        if row is None or row.kind != self.type.KIND or not self.in_sight([row]):
            raise NotFound(f"no {self.type.KIND} has the id {id!r}")
        return self.of(row)

    @contextmanager
    def writing(self, operation: Operation | None = None, now: datetime | None = None) -> Iterator[Page[E]]:
        """With no `operation`, it is the faculty's own bookkeeping, which is not undone."""
        with self._desk.writing(operation or self._desk.operation(self.type.KIND, deliberate=False), now) as write:
            yield Page(self, write, operation is not None)
        self._wrote()

    def put(self, entry: E, operation: Operation | None = None) -> E:
        with self.writing(operation) as page:
            return page.put(entry)

    def change(self, id: str, changed: Callable[[E], E], operation: Operation | None = None) -> E:
        """Read, change and write in one transaction."""
        whole = self.get(id).id
        with self.writing(operation) as page:
            for entry in page.find(id=whole):
                return entry if (new := changed(entry)) == entry else page.put(new)
        raise NotFound(f"no {self.type.KIND} has the id {id!r}")

    def in_sight(self, rows: Sequence[Row[Any]]) -> list[E]:
        return [self.of(row) for row in rows if self.type.SEES_FORGOTTEN or not veiling.is_veiled(row)]

    def of(self, row: Row[Any]) -> E:
        data = {name: _read(value) for name, value in json.loads(row.data).items() if name in self._names}
        return self.type(**{name: row._mapping[name] for name in _COLUMNS}, **data)


def _seen(among: Sequence[E], scope: str) -> list[E]:
    lineage = None if scope == scopes.EVERY else scopes.lineage(scope)
    return [each for each in among if lineage is None or each.scope in lineage]
