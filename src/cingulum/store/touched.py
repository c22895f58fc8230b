"""Which recent operations changed an entry."""

import json

from cingulum.store.schema import entries, operations, owners, undo_rows
from cingulum.store.store import Store


def last_serial(store: Store) -> int:
    return int(store.rows(store.select(owners, owners.c.serial))[0].serial)


def operations_on(store: Store, entry: str, actor: str, after: int) -> list[str]:
    """The actor's deliberate ones since a serial, oldest first. On a server, two people may share an actor."""
    mine = store.select(operations, operations.c.id).where(operations.c.actor == actor, operations.c.serial > after)
    mine = mine.where(operations.c.deliberate, ~operations.c.undone)
    ways_back = store.select(undo_rows, *undo_rows.c["operation", "serial", "key"])
    rows = store.rows(ways_back.where(undo_rows.c.operation.in_(mine), undo_rows.c.table_name == entries.name))
    changed = (row for row in sorted(rows, key=lambda row: row.serial) if json.loads(row.key)["id"] == entry)
    return list(dict.fromkeys(row.operation for row in changed))
