"""Put an owner's rows from a backup in the place of the present ones, without what was erased since."""

from collections.abc import Callable, Iterator
from typing import Any

from sqlalchemy import Connection, Table

from cingulum.store import entries as in_entries
from cingulum.store import feed, shelf, tenancy
from cingulum.store.rows import digest, new_id
from cingulum.store.schema import entries, memories, owners, sessions, tombstones, turns
from cingulum.store.store import Store


def settled(store: Store) -> list[Any]:
    """The owner's counters, once a write that is under way has ended. They change with every later one."""
    with store.writing() as connection:
        return _counters(connection, store)


def buried_since(present: Store, old: Store) -> dict[str, Any]:
    """The tombstones that the backup lacks."""
    found = dict(present.rows(present.select(tombstones, *tombstones.c["digest", "at"])))
    for row in _each(old, tombstones, "digest"):
        found.pop(row.digest, None)
    return found


def named_by(store: Store, buried: dict[str, Any]) -> list[str]:
    """The ids of the memories, turns and entries that these are the tombstones of."""
    if not buried:
        return []
    said = _each(store, turns, "id", "session", "key")
    return [
        *(row.id for row in _each(store, memories, "id") if digest("memory", row.id) in buried),
        *(row.id for row in said if shelf.turn_digest(row.session, row.key or row.id) in buried),
        *(row.id for row in _each(store, entries, "id") if in_entries.entry_digest(row.id) in buried),
    ]


def renew(old: Store, buried: dict[str, Any], counters: list[Any]) -> None:
    """Give a backup's rows the later tombstones and an epoch of their own. The count of erasures never goes back."""
    lacking = buried.keys() - {row.digest for row in _each(old, tombstones, "digest")}
    untitled = [row.id for row in _each(old, sessions, "id") if shelf.title_digest(row.id) in buried]
    with old.writing() as connection:
        if lacking:
            rows = [{"owner": old.owner, "digest": each, "at": buried[each]} for each in lacking]
            connection.execute(tombstones.insert(), rows)
        for id in untitled:
            connection.execute(sessions.update().filter_by(owner=old.owner, id=id).values(title=""))
        erasure = max(_counters(connection, old)[-1], *counters[-1:], int(bool(buried)))
        renewed = {"epoch": new_id(feed.RESTORED), "erasure": erasure}
        connection.execute(owners.update().filter_by(owner=old.owner).values(renewed))


def replace(source: Store, target: Store, counters: list[Any], keep: Callable[[], object]) -> None:
    """One transaction, and only once. If the target has moved on from `counters`, `keep` is called before it goes."""

    def check(connection: Connection) -> None:
        if _counters(connection, target) != counters:
            keep()

    if settled(target)[:1] != settled(source)[:1]:
        tenancy.copy(source, target, first=check)


def _counters(connection: Connection, store: Store) -> list[Any]:
    query = store.select(owners, *owners.c["epoch", "feed", "serial", "erasure"]).with_for_update()
    return list(connection.execute(query).first() or ())


def _each(store: Store, table: Table, *columns: str) -> Iterator[Any]:
    with store.reading() as connection:
        yield from connection.execute(store.select(table, *(table.c[name] for name in columns)))
