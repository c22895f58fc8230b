"""An entry whose sources are all forgotten is veiled, until one of them is brought back.

It is judged as they are forgotten, and not as it is read. So reading costs nothing, and a session that goes on after it
was forgotten neither brings the old entries back nor hides its new ones.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import Row, case, func

from cingulum.store import entries
from cingulum.store.rows import batches
from cingulum.store.schema import entries as table
from cingulum.store.schema import memories, sessions, turns
from cingulum.store.write import Write

_MARK = "$veiled"


def is_veiled(row: Row[Any]) -> bool:
    return _MARK in row.data and _MARK in json.loads(row.data)


def follow(write: Write, ids: Iterable[str]) -> None:
    """These memories, turns and sessions have just been forgotten or brought back."""
    changed = set(map(entries.source_name, ids))
    citing = (
        [row for row in write.rows(write.select(table, table.c.id, table.c.sources)) if row.sources] if changed else []
    )
    # What was drawn from an entry, as a step is from its goal, follows it.
    while touched := [row.id for row in citing if not changed.isdisjoint(row.sources)]:
        rows = _with_ids(write, touched)
        gone = _forgotten(write, {each for row in rows for each in row.sources})
        turning = [row for row in rows if gone.issuperset(row.sources) != is_veiled(row)]
        turning = [row for row in turning if not (is_veiled(row) and _was_made_anew(write, row))]
        for row in turning:
            data = json.loads(row.data)
            if not data.pop(_MARK, False):
                data[_MARK] = True
            entries.put(write, row.kind, row.id, {"data": json.dumps(data, ensure_ascii=False)}, undoable=False)
        changed = {row.id for row in turning}
        citing = [row for row in citing if row.id not in changed]


def _with_ids(write: Write, ids: Sequence[str]) -> list[Row[Any]]:
    return [row for some in batches(ids) for row in write.rows(write.select(table).where(table.c.id.in_(some)))]


def _was_made_anew(write: Write, row: Row[Any]) -> bool:
    twins = entries.matching(write, row.kind, key=row.key, scope=row.scope) if row.key else []
    return any(not is_veiled(each) and each.at >= row.at and each.sources != row.sources for each in twins)


def _forgotten(write: Write, sources: Collection[str]) -> set[str]:
    """A session that has no turn on the shelf yet is not."""
    gone = {row.id for row in _with_ids(write, list(sources)) if is_veiled(row)}
    for held in (memories, turns):
        query = write.select(held, held.c.id).where(held.c.state == "forgotten")
        gone.update(row.id for some in batches(list(sources)) for row in write.rows(query.where(held.c.id.in_(some))))
    named = [
        row.id for row in write.rows(write.select(sessions, sessions.c.id)) if entries.source_name(row.id) in sources
    ]
    showing = func.count(case((turns.c.state != "forgotten", 1)))
    emptied = write.select(turns, turns.c.session).group_by(turns.c.session).having(showing == 0)
    for some in batches(named):
        gone.update(entries.source_name(row.session) for row in write.rows(emptied.where(turns.c.session.in_(some))))
    return gone
