"""What the index reads: the change feed, and items by ordinal."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Select, Table, bindparam, select

from cingulum.cognition import scopes
from cingulum.cognition.strength import Trace
from cingulum.errors import StorageError
from cingulum.records import Memory, StoredTurn
from cingulum.store.rows import batches, new_id, to_memory, to_trace, to_turn
from cingulum.store.schema import feed, memories, owners, turns
from cingulum.store.store import Store
from cingulum.store.write import Write

# An epoch's id begins with this once the record has been restored from a backup.
RESTORED = "b"


class Head(NamedTuple):
    """An index is good for one `epoch`, its words for one count of `erasure`s, and is current at `feed`."""

    epoch: str
    feed: int
    erasure: int


class Entry(NamedTuple):
    item: Memory | StoredTurn
    session: int = 0
    previous: int = 0
    trace: Trace = Trace()


# These run on every recall, so they are built once, with the owner as a parameter.
_HEAD = select(*owners.c["epoch", "feed", "erasure"]).where(owners.c.owner == bindparam("owner"))
_AFTER = (
    select(feed.c.number, feed.c.ordinal)
    .where(feed.c.owner == bindparam("owner"), feed.c.number > bindparam("after"))
    .order_by(feed.c.number)
    .limit(bindparam("limit"))
)


@cache
def _by_ordinal(table: Table) -> Select[Any]:
    wanted = table.c.ordinal.in_(bindparam("ordinals", expanding=True))
    return select(table).where(table.c.owner == bindparam("owner"), wanted)


def head(store: Store) -> Head:
    if rows := store.rows(_HEAD, owner=store.owner):
        return Head(*rows[0])
    raise StorageError(f"{store.database.name} was replaced while it was open")


def after(store: Store, position: int, limit: int) -> tuple[int, list[int]]:
    """The position reached, and the ordinals that changed on the way."""
    rows = store.rows(_AFTER, owner=store.owner, after=position, limit=limit)
    return rows[-1][0] if rows else position, sorted({row[1] for row in rows})


def entries(store: Store, ordinals: Sequence[int]) -> dict[int, Entry]:
    """The items as they are now. An ordinal is missing if its item was erased, or is outside the store's scope."""
    found: dict[int, Entry] = {}
    with store.reading() as connection:
        for some in batches(ordinals):
            for row in connection.execute(_by_ordinal(turns), {"owner": store.owner, "ordinals": some}).all():
                found[row.ordinal] = Entry(to_turn(row), row.session_serial, row.previous)
            if rest := [ordinal for ordinal in some if ordinal not in found]:
                for row in connection.execute(_by_ordinal(memories), {"owner": store.owner, "ordinals": rest}).all():
                    found[row.ordinal] = Entry(to_memory(row), trace=to_trace(row))
    if store.scope == scopes.EVERY:
        return found
    seen = scopes.lineage(store.scope)
    return {ordinal: entry for ordinal, entry in found.items() if entry.item.scope in seen}


def begin_epoch(write: Write) -> None:
    """Tell every process to drop its index and build a new one."""
    # The letter stays, for a machine that has yet to notice a restore.
    write.counters["epoch"] = new_id(write.counters["epoch"][0])
