"""Which memories wait for review, for the gate, or for sleep."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Row, Select, func, or_, text

from cingulum.cognition.strength import FADING_KINDS, Trace
from cingulum.records import Memory, Origin
from cingulum.store.rows import to_memory
from cingulum.store.schema import QUARANTINED, UNCHECKED, memories
from cingulum.store.store import Store

_ADMITTED = memories.c.standing != "quarantined"


def _current(store: Store, *columns: Any) -> Select[Any]:
    return store.select(memories, *columns).where(memories.c.state == "current", store.in_scope(memories))


def _count(store: Store, *conditions: Any) -> int:
    return int(store.rows(_current(store, func.count()).where(*conditions))[0][0])


def current_count(store: Store) -> int:
    return _count(store, _ADMITTED)


def quarantined_count(store: Store) -> int:
    return _count(store, ~_ADMITTED)


def written_since(store: Store, origin: Origin, since: datetime) -> int:
    return _count(store, memories.c.origin == origin, memories.c.written_at >= since)


def last_kept(store: Store) -> datetime | None:
    """When an agent or a person last stored a memory that this scope sees."""
    query = store.select(memories, memories.c.written_at).where(store.in_scope(memories))
    rows = store.rows(
        query.where(memories.c.origin.in_(("agent", "person"))).order_by(memories.c.ordinal.desc()).limit(1)
    )
    return rows[0].written_at if rows else None


def unchecked_from(store: Store, session: str, after: datetime) -> list[int]:
    """What an agent wrote in a session and nobody has borne out, but for its scars."""
    own = memories.c.session == session, memories.c.origin == "agent", memories.c.standing == "unreviewed"
    return [
        row.ordinal
        for row in store.rows(
            _current(store, memories.c.ordinal).where(*own, memories.c.kind != "scar", memories.c.written_at > after)
        )
    ]


def to_review(store: Store, what: Literal["quarantined", "new"], limit: int) -> list[int]:
    """Ordinals, newest first."""
    waits = text(QUARANTINED if what == "quarantined" else UNCHECKED)
    query = store.select(memories, memories.c.ordinal).where(waits, store.in_scope(memories))
    return [row.ordinal for row in store.rows(query.order_by(memories.c.ordinal.desc()).limit(limit))]


def pinned(store: Store) -> list[Memory]:
    query = _current(store).where(memories.c.pinned, _ADMITTED)
    return list(map(to_memory, store.rows(query.order_by(memories.c.ordinal))))


def uncompared(store: Store, after: int, limit: int) -> list[Row[Any]]:
    query = _current(store).where(memories.c.uncompared.is_not(None), _ADMITTED, memories.c.ordinal > after)
    return store.rows(query.order_by(memories.c.ordinal).limit(limit))


def uncompared_count(store: Store) -> int:
    return _count(store, memories.c.uncompared.is_not(None), _ADMITTED)


def lapsed(store: Store, before: datetime) -> list[Row[Any]]:
    query = _current(store, *memories.c["ordinal", "id"]).where(memories.c.kind == "status", ~memories.c.pinned)
    return store.rows(query.where(memories.c.at < before, _ADMITTED).order_by(memories.c.ordinal))


def worth_replaying(store: Store, least_intensity: float) -> list[Row[Any]]:
    """Those that fade, and that use, feeling or a person has marked as mattering."""
    columns = memories.c[("ordinal", "id", "kind", "at", "standing", "pinned", "session", *Trace._fields)]
    matters = or_(memories.c.helped > 0, memories.c.intensity >= least_intensity, memories.c.standing == "verified")
    fades = memories.c.kind.in_(FADING_KINDS), ~memories.c.pinned
    return store.rows(_current(store, *columns).where(matters, *fades, _ADMITTED))
