"""What faculties keep besides memories."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from sqlalchemy import Row

from cingulum.store import plain
from cingulum.store.rows import BATCH, digest, new_id
from cingulum.store.schema import entries, entry_revisions, tombstones, undo_rows
from cingulum.store.store import Store
from cingulum.store.write import Write


def entry_digest(id: str) -> str:
    return digest("entry", id)


def was_erased(store: Store, id: str) -> bool:
    return bool(store.rows(store.select(tombstones).where(tombstones.c.digest == entry_digest(id))))


def source_name(id: str) -> str:
    """Sources are stored with spaces between them, and a session's id may hold one."""
    return id if id.split() == [id] else digest(id)


def revisions(store: Store) -> dict[str, str]:
    return {row.kind: row.revision for row in store.rows(store.select(entry_revisions))}


def matching(source: Store | Write, kind: str, *, without: Collection[str] = (), **equal: str) -> list[Row[Any]]:
    """Oldest change first, in every scope. `without` are states to leave out."""
    query = source.select(entries).filter_by(kind=kind, **equal).order_by(entries.c.at, entries.c.id)
    return source.rows(query.where(entries.c.state.not_in(without)) if without else query)


def every(source: Store | Write) -> Iterator[Row[Any]]:
    last = ""
    while rows := source.rows(source.select(entries).where(entries.c.id > last).order_by(entries.c.id).limit(BATCH)):
        yield from rows
        last = rows[-1].id


def put(write: Write, kind: str, id: str, values: Mapping[str, Any] | None, *, undoable: bool) -> None:
    if plain.put(write, entries, {"id": id}, values and {**values, "kind": kind}, undoable=undoable):
        revise(write, kind)


def admit_imported(write: Write, kind: str, id: str, values: Mapping[str, Any]) -> bool:
    """False if the brain has it, by its id or its key, or has had it erased."""
    twins = values["key"] and matching(write, kind, key=values["key"], scope=values["scope"])
    if twins or write.first(write.select(entries).where(entries.c.id == id)) or write.buried([entry_digest(id)]):
        return False
    put(write, kind, id, values, undoable=True)
    return True


def erase(write: Write, row: Row[Any]) -> None:
    write.run(write.delete(entries).where(entries.c.id == row.id))
    revise(write, row.kind)


def erase_ways_back(write: Write) -> None:
    """An undo record holds an entry's earlier words, and nothing says which of them came from what was erased."""
    write.run(write.delete(undo_rows).where(undo_rows.c.table_name == entries.name))


def revise(write: Write, kind: str) -> None:
    plain.put(write, entry_revisions, {"kind": kind}, {"revision": new_id("r")}, undoable=False)
