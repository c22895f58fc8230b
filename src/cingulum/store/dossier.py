"""What surrounds one memory: its versions, neighbours and sources. Each read is bounded, and follows an index."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Row, and_

from cingulum.store.schema import links, memories, operations, sessions, turns, undo_records, versions
from cingulum.store.store import Store


def versions_from(store: Store, ordinal: int, newest: int, limit: int) -> list[Row[Any]]:
    """Newest first, each with its operation's `action`, `actor` and `undone`."""
    made_by = and_(operations.c.owner == versions.c.owner, operations.c.id == versions.c.operation)
    query = store.select(versions, versions, *operations.c["action", "actor", "undone"]).outerjoin(operations, made_by)
    query = query.where(versions.c.ordinal == ordinal, versions.c.version <= newest)
    return store.rows(query.order_by(versions.c.version.desc()).limit(limit))


def changed_by(store: Store, operation: str, limit: int) -> list[int]:
    """The ordinals that an undo of the operation would put back."""
    query = store.select(undo_records, undo_records.c.ordinal).where(undo_records.c.operation == operation)
    return [row.ordinal for row in store.rows(query.limit(limit))]


def replaced_by(store: Store, id: str, limit: int) -> list[Row[Any]]:
    return store.rows(store.select(memories).where(memories.c.replaced_by == id).limit(limit))


def linked(store: Store, ordinal: int, limit: int) -> list[Row[Any]]:
    """Up to `limit` links each way, each with the `other` end's ordinal."""
    found = []
    for own, other in ((links.c.source, links.c.target), (links.c.target, links.c.source)):
        found += store.rows(store.select(links, links, other.label("other")).where(own == ordinal).limit(limit))
    return found


def memories_named(store: Store, ids: Sequence[str]) -> list[Row[Any]]:
    return store.rows(store.select(memories).where(memories.c.id.in_(ids))) if ids else []


def turns_named(store: Store, ids: Sequence[str]) -> list[Row[Any]]:
    rows = store.rows(store.select(turns).where(turns.c.id.in_(ids))) if ids else []
    return sorted(rows, key=lambda row: row.ordinal)


def said_by(store: Store, session: str, moment: datetime, limit: int) -> list[Row[Any]]:
    """The last things said in a session up to a moment, or else the first."""
    query = store.select(turns).where(turns.c.session == session, turns.c.state != "forgotten", turns.c.text != "")
    before = store.rows(query.where(turns.c.at <= moment).order_by(turns.c.position.desc()).limit(limit))
    return before[::-1] or store.rows(query.order_by(turns.c.position).limit(limit))


def titles(store: Store, ids: Sequence[str]) -> dict[str, str]:
    query = store.select(sessions, *sessions.c["id", "title"]).where(sessions.c.id.in_(ids))
    return {row.id: row.title for row in store.rows(query)} if ids else {}
