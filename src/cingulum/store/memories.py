"""Memories and their versions."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import Row, and_, bindparam, select

from cingulum.cognition.strength import Trace
from cingulum.records import About, Kind, Memory, State, Version
from cingulum.store import echoes, plain
from cingulum.store.rows import BATCH, batches, fingerprint, memory_values, to_memory
from cingulum.store.schema import memories, operations, versions
from cingulum.store.store import Store
from cingulum.store.write import WITHDRAWN, Write

_BY_ORDINAL = select(memories).where(
    memories.c.owner == bindparam("owner"), memories.c.ordinal.in_(bindparam("ordinals", expanding=True))
)


def add(write: Write, memory: Memory, key: str | None = None, intensity: float = 0.0, *, compared: bool = False) -> int:
    ordinal = write.next("ordinal")
    learned = {**Trace(intensity=intensity)._asdict(), "uncompared": None if compared else True}
    write.insert(memories, [{**_values(memory, write.operation.id), **learned, "ordinal": ordinal, "key": key}])
    _keep_version(write, ordinal, memory)
    write.note(ordinal, None)
    return ordinal


def revise(write: Write, row: Row[Any], memory: Memory, shows: str | None = None) -> None:
    """Make `memory` the next version of the row. An undo says in `shows` whose effect it has brought back."""
    memory = replace(memory, id=row.id, origin=row.origin, written_at=row.written_at, version=row.version + 1)
    values = _values(memory, write.operation.id if shows is None else shows)
    write.run(write.update(memories).where(memories.c.ordinal == row.ordinal).values(values))
    _keep_version(write, row.ordinal, memory)
    write.note(row.ordinal, row, shows)
    if memory.replaced_by != row.replaced_by:
        echoes.follow(write, row.ordinal, memory)


def change(write: Write, row: Row[Any], **changes: Any) -> None:
    if (changed := replace(to_memory(row), **changes)) != to_memory(row):
        revise(write, row, changed)


def set_trace(write: Write, ordinal: int, trace: Trace, *, undoable: bool) -> None:
    plain.put(write, memories, {"ordinal": ordinal}, trace._asdict(), ordinal=ordinal, undoable=undoable)


def set_restated(write: Write, row: Row[Any], at: datetime) -> None:
    if at > last_stated(row):
        write.run(write.update(memories).where(memories.c.ordinal == row.ordinal).values(restated_at=at))


def last_stated(row: Row[Any]) -> datetime:
    """The latest date that a memory is known to have been true."""
    at: datetime = max(row.at, row.restated_at or row.at)
    return at


def set_compared(write: Write, ordinals: Sequence[int], compared: bool) -> None:
    chosen = write.update(memories).where(memories.c.ordinal.in_(ordinals))
    write.run(chosen.values(uncompared=None if compared else True))


def _values(memory: Memory, operation: str) -> dict[str, Any]:
    return {**memory_values(memory), "fingerprint": fingerprint(memory.title, memory.body), "operation": operation}


def _keep_version(write: Write, ordinal: int, memory: Memory) -> None:
    made_by = {"operation": write.operation.id, "changed_at": write.now}
    write.insert(versions, [{**memory_values(memory), "ordinal": ordinal, **made_by}])


def with_id(write: Write, id: str) -> Row[Any] | None:
    row: Row[Any] | None = write.first(write.select(memories).where(memories.c.id == id))
    return row


def with_ordinals(source: Store | Write, ordinals: Collection[int]) -> dict[int, Row[Any]]:
    """In any state and scope."""
    found = (source.rows(_BY_ORDINAL, owner=source.owner, ordinals=some) for some in batches(list(ordinals)))
    return {row.ordinal: row for rows in found for row in rows}


def first_actor(write: Write, ordinal: int) -> str:
    made_by = and_(operations.c.owner == versions.c.owner, operations.c.id == versions.c.operation)
    query = write.select(versions, operations.c.actor).join_from(versions, operations, made_by)
    row = write.first(query.where(versions.c.ordinal == ordinal).order_by(versions.c.version))
    return str(row.actor) if row else write.operation.actor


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


def visible(store: Store, id: str) -> Row[Any] | None:
    rows = store.rows(store.select(memories).where(memories.c.id == id, store.in_scope(memories)))
    return rows[0] if rows else None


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


def every(store: Store) -> Iterator[dict[int, Memory]]:
    """All that were not taken back, by ordinal, a page at a time."""
    query = store.select(memories).where(store.in_scope(memories), memories.c.operation != WITHDRAWN)
    last = 0
    while page := store.rows(query.where(memories.c.ordinal > last).order_by(memories.c.ordinal).limit(BATCH)):
        yield {row.ordinal: to_memory(row) for row in page}
        last = page[-1].ordinal
