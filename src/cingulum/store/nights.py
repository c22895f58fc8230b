"""The reports of the last few nights."""

import json
from typing import Any

from cingulum.store.schema import memories, nights, operations, undo_records
from cingulum.store.store import Store
from cingulum.store.write import WITHDRAWN, Write

NIGHTS_KEPT = 14


def keep(write: Write, report: dict[str, Any], remarks: dict[str, Any] | None) -> None:
    row = {"report": json.dumps(report), "remarks": remarks and json.dumps(remarks, ensure_ascii=False)}
    write.insert(nights, [{"serial": write.next("serial"), **row}])
    kept = write.select(nights, nights.c.serial).order_by(nights.c.serial.desc()).limit(NIGHTS_KEPT)
    write.run(write.delete(nights).where(nights.c.serial < write.rows(kept)[-1].serial))


def latest(store: Store) -> list[tuple[int, dict[str, Any], dict[str, Any] | None]]:
    """Each one's serial, report and remarks, newest first."""
    rows = store.rows(store.select(nights).order_by(nights.c.serial.desc()))
    return [(row.serial, json.loads(row.report), row.remarks and json.loads(row.remarks)) for row in rows]


def undone(store: Store, ids: list[str]) -> set[str]:
    query = store.select(operations, operations.c.id).where(operations.c.id.in_(ids), operations.c.undone)
    return {row.id for row in store.rows(query)}


def dreamt(write: Write, operation: str) -> list[str]:
    """The dreams that an operation wrote."""
    made = write.select(undo_records, undo_records.c.ordinal)
    made = made.where(undo_records.c.operation == operation, undo_records.c.before == WITHDRAWN)
    query = write.select(memories, memories.c.id).where(memories.c.ordinal.in_(made), memories.c.origin == "dream")
    return [row.id for row in write.rows(query)]
