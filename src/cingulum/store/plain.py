"""Writes to rows and columns that have no versions, such as links and strengths, with a way back."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Row, Table

from cingulum.store.schema import Instant, metadata
from cingulum.store.write import Write

Values = Mapping[str, Any]


def put(
    write: Write, table: Table, key: Values, values: Values | None, *, ordinal: int | None = None, undoable: bool = True
) -> bool:
    """Set some columns of a row, adding it if need be, or with None delete it. False if it was so already.

    `ordinal` is the item that shows the change, for the feed. Only an entry's values may hold text that someone wrote.
    """
    before = _read(write, table, key, values)
    if _packed(before) == _packed(values):
        return False
    where = [table.c[name] == value for name, value in key.items()]
    if values is None:
        write.run(write.delete(table).where(*where))
    elif before is None:
        write.insert(table, [{**key, **values}])
    else:
        write.run(write.update(table).where(*where).values(values))
    if ordinal is not None:
        write.changed.append(ordinal)
    if undoable:
        change = {"before": _packed(before), "after": _packed(values), "ordinal": ordinal}
        write.note_row({"table_name": table.name, "key": json.dumps(key), **change})
    return True


def put_back(write: Write, record: Row[Any]) -> bool:
    """False if the row has changed since, and is left alone."""
    table, key = metadata.tables[record.table_name], json.loads(record.key)
    before, after = _unpacked(table, record.before), _unpacked(table, record.after)
    now = _packed(_read(write, table, key, after))
    if now == record.after:
        put(write, table, key, before, ordinal=record.ordinal)
    return now in (record.after, record.before)


def _read(write: Write, table: Table, key: Values, like: Values | None) -> Values | None:
    names = like or [each.name for each in table.c if not each.primary_key]
    query = write.select(table, *(table.c[name] for name in names))
    rows = write.rows(query.where(*(table.c[name] == value for name, value in key.items())))
    return rows[0]._asdict() if rows else None


def _packed(values: Values | None) -> str | None:
    if values is None:
        return None
    # Whether sleep has checked a link is a note to itself, which must not stand in the way of an undo.
    kept = {name: False if name == "checked" else value for name, value in values.items()}
    return json.dumps(kept, sort_keys=True, default=lambda at: at.astimezone(UTC).isoformat())


def _unpacked(table: Table, packed: str | None) -> Values | None:
    if packed is None:
        return None
    return {
        name: datetime.fromisoformat(value) if value and isinstance(table.c[name].type, Instant) else value
        for name, value in json.loads(packed).items()
    }
