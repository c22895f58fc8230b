"""Forget and undo: writes that hide or take back, and destroy nothing."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import Any

from cingulum.errors import InvalidInput, NotFound
from cingulum.reports import Undone
from cingulum.store import entries, lookup, memories, plain, schema, shelf, veiling
from cingulum.store.rows import BATCH, to_memory
from cingulum.store.schema import imported_files, operations, turns, undo_records, undo_rows
from cingulum.store.store import Store
from cingulum.store.write import WITHDRAWN, Operation, Write

_TURN_STATE = turns.c["ordinal", "id", "session", "state", "operation"]
# Each is read, written and logged by itself.
ROWS_AT_ONCE = 100


def forget(write: Write, named: lookup.Named) -> None:
    if named.what == "memory":
        row = memories.with_id(write, named.row.id)
        if row and row.state != "forgotten":
            memories.revise(write, row, replace(to_memory(row), state="forgotten"))
            veiling.follow(write, [row.id])
        return
    chosen = turns.c["id" if named.what == "turn" else "session"] == named.row.id
    showing = write.select(turns, *_TURN_STATE).where(chosen, turns.c.state != "forgotten")
    shelf.set_state(write, rows := write.rows(showing), "forgotten")
    veiling.follow(write, (each for row in rows for each in (row.id, row.session)))


def undo(store: Store, id: str | None, actor: str, now: datetime, follow: Callable[[list[int]], None]) -> Undone:
    """Write the opposite of an operation, in short transactions. One that is cut off can be run again."""
    target = _target(store, id, actor)
    operation = Operation("undo", actor, deliberate=False, undoes=target.id)
    records = store.select(undo_records).where(undo_records.c.operation == target.id).order_by(undo_records.c.ordinal)
    last = 0
    restored: list[str] = []
    skipped: list[str] = []
    while page := store.rows(records.where(undo_records.c.ordinal > last).limit(BATCH)):
        with store.write(operation, now) as write:
            _restore(write, page, restored, skipped)
        follow(write.changed)
        last = page[-1].ordinal
    rows = store.select(undo_rows).where(undo_rows.c.operation == target.id).order_by(undo_rows.c.serial.desc())
    page = store.rows(rows.limit(ROWS_AT_ONCE))
    changed = bool(restored)
    while page:
        with store.write(operation, now) as write:
            _restore_rows(write, page, restored, skipped)
        follow(write.changed)
        changed |= write.operation_id is not None
        page = store.rows(rows.where(undo_rows.c.serial < page[-1].serial).limit(ROWS_AT_ONCE))
    with store.write(operation, now) as write:
        write.run(write.update(operations).where(operations.c.id == target.id).values(undone=True))
        write.run(write.update(operations).where(operations.c.id == target.undoes).values(undone=False))
        if target.action == "import":  # A later import may have marked the same files as done.
            write.run(write.delete(imported_files))
    return Undone(
        operation=operation.id if changed else None,
        undid=target.id,
        action=target.action,
        restored=list(dict.fromkeys(restored)),
        skipped=list(dict.fromkeys(skipped)),
    )


def _target(store: Store, id: str | None, actor: str) -> Any:
    if id is None:
        mine = store.select(operations).where(
            operations.c.actor == actor, operations.c.deliberate, ~operations.c.undone
        )
        if rows := store.rows(mine.order_by(operations.c.serial.desc()).limit(1)):
            return rows[0]
        raise NotFound("there is nothing of yours to undo")
    row = lookup.resolve(store, id, ("operation",)).row
    if row.action == "erase":
        raise InvalidInput("an erase cannot be undone")
    if row.undone:
        raise InvalidInput(f"operation {id} has already been undone")
    return row


def _restore(write: Write, records: list[Any], restored: list[str], skipped: list[str]) -> None:
    ordinals = [record.ordinal for record in records]
    kept = write.rows(write.select(schema.memories).where(schema.memories.c.ordinal.in_(ordinals)))
    said = write.rows(write.select(turns, *_TURN_STATE).where(turns.c.ordinal.in_(ordinals)))
    way_back = {record.ordinal: record for record in records}
    alike, turned = defaultdict(list), list[str]()
    for row in (*kept, *said):
        record = way_back[row.ordinal]
        if row.operation != record.after:
            if row.operation != record.before:
                skipped.append(row.id)
            continue
        if "version" in row._mapping:
            earlier = memories.version(write, row.ordinal, record.version) if record.version else to_memory(row)
            memories.revise(write, row, replace(earlier, state=record.state), record.before)
        else:
            alike[record.state, record.before].append(row)
        restored.append(row.id)
        # What an undone import took back returns with the next import, which is no undo.
        if record.before != WITHDRAWN and "forgotten" in (row.state, record.state):
            turned += [row.id] if "version" in row._mapping else [row.id, row.session]
    for (state, before), rows in alike.items():
        shelf.set_state(write, rows, state, before)
    veiling.follow(write, turned)


def _restore_rows(write: Write, records: list[Any], restored: list[str], skipped: list[str]) -> None:
    shown_by = memories.with_ordinals(write, {record.ordinal for record in records if record.ordinal})
    for record in records:
        put_back = plain.put_back(write, record)
        if row := shown_by.get(record.ordinal):
            (restored if put_back else skipped).append(row.id)
        elif record.table_name == schema.entries.name:
            (restored if put_back else skipped).append(json.loads(record.key)["id"])
            entries.revise(write, json.loads(record.after or record.before)["kind"])
