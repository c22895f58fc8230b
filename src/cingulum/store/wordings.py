"""What memories say now, and what they said before."""

from collections.abc import Collection
from datetime import datetime

from cingulum.records import Memory
from cingulum.store.browsing import with_ids
from cingulum.store.memories import with_ordinals
from cingulum.store.rows import to_memory
from cingulum.store.schema import memories, versions
from cingulum.store.store import Store
from cingulum.store.write import WITHDRAWN


def by_id(store: Store, ids: Collection[str]) -> dict[str, Memory]:
    return {id: to_memory(row) for id, row in with_ids(store, memories, ids).items()}


def by_ordinal(store: Store, ordinals: Collection[int]) -> dict[int, Memory]:
    """Without those whose writing was undone."""
    return {at: to_memory(row) for at, row in with_ordinals(store, ordinals).items() if row.operation != WITHDRAWN}


def then(store: Store, id: str, moment: datetime) -> Memory | None:
    """The version that stood at a moment, if it had been written by then."""
    ordinal = store.select(memories, memories.c.ordinal).where(memories.c.id == id).scalar_subquery()
    query = store.select(versions).where(versions.c.ordinal == ordinal, versions.c.changed_at <= moment)
    return next(map(to_memory, store.rows(query.order_by(versions.c.version.desc()).limit(1))), None)


def exist(store: Store) -> bool:
    return bool(store.rows(store.select(memories, memories.c.id).where(memories.c.operation != WITHDRAWN).limit(1)))
