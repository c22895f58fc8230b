"""Memories and their versions."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sqlalchemy import Row, and_

from cingulum.records import About, Kind, Memory, State, Version
from cingulum.store.rows import BATCH, fingerprint, memory_values, to_memory
from cingulum.store.schema import memories, operations, versions
from cingulum.store.store import Store
from cingulum.store.write import WITHDRAWN, Write


def add(write: Write, memory: Memory, key: str | None = None) -> None:
    ordinal = write.next("ordinal")
    write.insert(memories, [{**_values(memory, write.operation.id), "ordinal": ordinal, "key": key}])
    _keep_version(write, ordinal, memory)
    write.note(ordinal, None)


def revise(write: Write, row: Row[Any], memory: Memory, shows: str | None = None) -> None:
    """Make `memory` the next version of the row. An undo says in `shows` whose effect it has brought back."""
    memory = replace(memory, id=row.id, origin=row.origin, written_at=row.written_at, version=row.version + 1)
    values = _values(memory, write.operation.id if shows is None else shows)
    write.run(write.update(memories).where(memories.c.ordinal == row.ordinal).values(values))
    _keep_version(write, row.ordinal, memory)
    write.note(row.ordinal, row, shows)


def _values(memory: Memory, operation: str) -> dict[str, Any]:
    return {**memory_values(memory), "fingerprint": fingerprint(memory.title, memory.body), "operation": operation}


def _keep_version(write: Write, ordinal: int, memory: Memory) -> None:
    made_by = {"operation": write.operation.id, "changed_at": write.now}
    write.insert(versions, [{**memory_values(memory), "ordinal": ordinal, **made_by}])


def with_id(write: Write, id: str) -> Row[Any] | None:
    row: Row[Any] | None = write.first(write.select(memories).where(memories.c.id == id))
    return row


def with_key(write: Write, key: str) -> Row[Any] | None:
    row: Row[Any] | None = write.first(write.select(memories).where(memories.c.key == key))
    return row


def release_key(write: Write, row: Row[Any]) -> None:
    write.run(write.update(memories).where(memories.c.ordinal == row.ordinal).values(key=None))


def worded_like(write: Write, memory: Memory) -> list[Row[Any]]:
    """The memories of the same scope that say the same words now, in any state."""
    same = and_(memories.c.fingerprint == fingerprint(memory.title, memory.body), memories.c.scope == memory.scope)
    return write.rows(write.select(memories).where(same, memories.c.operation != WITHDRAWN))


def version(write: Write, ordinal: int, number: int) -> Memory:
    return to_memory(
        write.first(write.select(versions).where(versions.c.ordinal == ordinal, versions.c.version == number))
    )


def visible(store: Store, id: str) -> tuple[int, Memory] | None:
    rows = store.rows(store.select(memories).where(memories.c.id == id, store.in_scope(memories)))
    return (rows[0].ordinal, to_memory(rows[0])) if rows else None


def history(store: Store, id: str) -> list[Version]:
    ordinal = store.select(memories, memories.c.ordinal).where(memories.c.id == id).scalar_subquery()
    made_by = and_(operations.c.owner == versions.c.owner, operations.c.id == versions.c.operation)
    query = store.select(versions, versions, operations.c.action, operations.c.actor).join(operations, made_by)
    return [
        Version(memory=to_memory(row), action=row.action, actor=row.actor, at=row.changed_at, operation=row.operation)
        for row in store.rows(query.where(versions.c.ordinal == ordinal).order_by(versions.c.version))
    ]


def newest(store: Store, state: State | None, kind: Kind | None, about: About | None, limit: int) -> list[Memory]:
    query = store.select(memories).where(store.in_scope(memories), memories.c.standing != "quarantined")
    for name, wanted in (("state", state), ("kind", kind), ("about", about)):
        if wanted:
            query = query.where(memories.c[name] == wanted)
    return list(
        map(to_memory, store.rows(query.order_by(memories.c.at.desc(), memories.c.ordinal.desc()).limit(limit)))
    )


def every(store: Store) -> Iterator[Memory]:
    query = store.select(memories).where(store.in_scope(memories), memories.c.operation != WITHDRAWN)
    last = 0
    while page := store.rows(query.where(memories.c.ordinal > last).order_by(memories.c.ordinal).limit(BATCH)):
        yield from map(to_memory, page)
        last = page[-1].ordinal
