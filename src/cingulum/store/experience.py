"""What sleep learns from, and what it has dreamt."""

from typing import Any

from sqlalchemy import Row

from cingulum.records import Memory
from cingulum.store.rows import to_memory
from cingulum.store.schema import memories, turns
from cingulum.store.store import Store
from cingulum.store.write import WITHDRAWN

# A dream's key lies between these, so that the index on keys finds the dreams of a brain of any size.
DREAM_KEY, _PAST_DREAM_KEYS = "dream0", "dream1"


def with_tools(store: Store, after: int, limit: int) -> list[Row[Any]]:
    """Where the next turns with tool calls or results lie, in the order of their arrival."""
    query = store.select(turns, *turns.c["ordinal", "id", "session", "scope", "position"]).where(store.in_scope(turns))
    query = query.where(turns.c.ordinal > after, turns.c.tools != "", turns.c.state != "forgotten")
    return store.rows(query.order_by(turns.c.ordinal).limit(limit))


def ordinal_of(store: Store, turn: str) -> int | None:
    rows = store.rows(store.select(turns, turns.c.ordinal).where(turns.c.id == turn))
    return rows[0].ordinal if rows else None


def dreams(store: Store, *, waiting: bool = False) -> list[Memory]:
    """In any state, or only those that wait for review."""
    query = store.select(memories).where(memories.c.key >= DREAM_KEY, memories.c.key < _PAST_DREAM_KEYS)
    query = query.where(memories.c.origin == "dream", memories.c.operation != WITHDRAWN, store.in_scope(memories))
    if waiting:
        query = query.where(memories.c.standing == "quarantined", memories.c.state == "current")
    return list(map(to_memory, store.rows(query)))
