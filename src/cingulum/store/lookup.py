"""From what a person typed to the memory, turn, session or operation that it names."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import Table

from cingulum.errors import InvalidInput, NotFound
from cingulum.store.rows import batches
from cingulum.store.schema import entries, memories, operations, sessions, turns
from cingulum.store.store import Store

What = Literal["memory", "turn", "session", "operation", "entry"]

_TABLES: dict[What, Table] = {
    "memory": memories,
    "turn": turns,
    "session": sessions,
    "operation": operations,
    "entry": entries,
}
# Shorter than this, a slip of the hand would too often name something.
SHORTEST_PREFIX = 6


class Named(NamedTuple):
    what: What
    row: Any


def resolve(store: Store, id: str, among: tuple[What, ...] = ("memory", "turn", "session")) -> Named:
    """An id in full, or its first characters. An id reaches across scopes, and never across owners."""
    for what in among:
        table = _TABLES[what]
        if rows := store.rows(store.select(table).where(table.c.id == id)):
            return Named(what, rows[0])
    matches = [
        Named(what, row) for what in among if len(id) >= SHORTEST_PREFIX for row in _starting(store, _TABLES[what], id)
    ]
    if len(matches) > 1:
        raise InvalidInput(f"{id!r} could be {' or '.join(match.row.id for match in matches[:2])}; give more of the id")
    if not matches:
        either = " or ".join(filter(None, [", ".join(among[:-1]), among[-1]]))
        raise NotFound(f"no {either} has the id {id!r}")
    return matches[0]


def _starting(store: Store, table: Table, prefix: str) -> list[Any]:
    # LIKE can use the index neither on SQLite nor behind row-level security.
    return store.rows(store.select(table).where(table.c.id.between(prefix, prefix + "\U0010ffff")).limit(2))


def unforgotten(store: Store, ids: Sequence[str]) -> set[str]:
    queries = (
        store.select(table, table.c.id).where(table.c.id.in_(some), table.c.state != "forgotten")
        for table in (memories, turns)
        for some in batches(ids)
    )
    return {row.id for query in queries for row in store.rows(query)}
