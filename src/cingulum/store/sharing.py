"""What is read to pass memories on to another brain."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import exists

from cingulum.store.rows import batches
from cingulum.store.schema import entries, feed, memories, turns, versions
from cingulum.store.store import Store
from cingulum.store.write import Write


def changed(store: Store, after: int, until: int, limit: int) -> list[Any]:
    """The feed's entries for memories, erased ones included."""
    is_turn = exists().where(turns.c.owner == feed.c.owner, turns.c.ordinal == feed.c.ordinal)
    query = store.select(feed).where(feed.c.number > after, feed.c.number <= until, ~is_turn)
    return store.rows(query.order_by(feed.c.number).limit(limit))


def memories_by(source: Store | Write, column: str, values: Collection[str]) -> list[Any]:
    query = source.select(memories)
    return [row for some in batches(list(values)) for row in source.rows(query.where(memories.c[column].in_(some)))]


def entries_by_key(source: Store | Write, kind: str, keys: Collection[str]) -> list[Any]:
    query = source.select(entries).where(entries.c.kind == kind)
    return [row for some in batches(list(keys)) for row in source.rows(query.where(entries.c.key.in_(some)))]


def wordings(source: Store | Write, ordinals: Collection[int]) -> list[Any]:
    """Each title and body that these memories have had."""
    query = source.select(versions, *versions.c["ordinal", "title", "body"]).distinct()
    return [row for some in batches(list(ordinals)) for row in source.rows(query.where(versions.c.ordinal.in_(some)))]
