"""The record's small tables (project aliases, imported files, what faculties learned) and its totals."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import func

from cingulum.store.schema import (
    aliases,
    exclusions,
    faculty_states,
    imported_files,
    links,
    memories,
    operations,
    turns,
    undo_rows,
)
from cingulum.store.store import Store
from cingulum.store.write import WITHDRAWN, Write


class Totals(NamedTuple):
    memories: Counter[str]
    sessions: int
    turns: int
    scopes: dict[str, int]


def known_aliases(source: Store | Write) -> dict[str, str]:
    return {row.alias: row.scope for row in source.rows(source.select(aliases))}


def add_aliases(write: Write, names: Sequence[str], scope: str) -> None:
    write.insert(aliases, [{"alias": name, "scope": scope} for name in names])


def was_imported(source: Store | Write, digest: str) -> bool:
    return bool(source.rows(source.select(imported_files).where(imported_files.c.digest == digest)))


def mark_imported(write: Write, digest: str) -> None:
    if not was_imported(write, digest):
        write.insert(imported_files, [{"digest": digest, "at": write.now}])


def awaiting_links(store: Store) -> set[str]:
    """The memories that are as an import left them, and that no import has given a link."""
    imports = store.select(operations, operations.c.id).where(operations.c.action == "import")
    by_import = undo_rows.c.table_name == links.name, undo_rows.c.operation.in_(imports)
    linked = {row.ordinal for row in store.rows(store.select(undo_rows, undo_rows.c.ordinal).where(*by_import))}
    untouched = memories.c.version == 1, memories.c.operation.in_(imports)
    rows = store.rows(store.select(memories, *memories.c["id", "ordinal"]).where(*untouched))
    return {row.id for row in rows if row.ordinal not in linked}


def excluded(source: Store | Write) -> set[tuple[str, str]]:
    return {(row.what, row.name) for row in source.rows(source.select(exclusions))}


def set_excluded(write: Write, what: str, name: str, is_excluded: bool) -> None:
    write.run(write.delete(exclusions).where(exclusions.c.what == what, exclusions.c.name == name))
    write.insert(exclusions, [{"what": what, "name": name}] * is_excluded)


def faculty_state(source: Store | Write, faculty: str) -> dict[str, float]:
    rows = source.rows(source.select(faculty_states).where(faculty_states.c.faculty == faculty))
    return dict(json.loads(rows[0].state)) if rows else {}


def keep_faculty_state(write: Write, faculty: str, state: Mapping[str, float]) -> None:
    write.run(write.delete(faculty_states).where(faculty_states.c.faculty == faculty))
    write.insert(faculty_states, [{"faculty": faculty, "state": json.dumps(state)}])


def totals(store: Store) -> Totals:
    grouped = memories.c["scope", "state"]
    kept = store.select(memories, *grouped, func.count()).where(memories.c.operation != WITHDRAWN).group_by(*grouped)
    said = store.select(turns, turns.c.scope, func.count(), func.count(turns.c.session.distinct()))
    by_state: Counter[str] = Counter()
    by_scope: Counter[str] = Counter()
    for scope, state, count in store.rows(kept):
        by_state[state] += count
        if state != "forgotten":
            by_scope[scope] += count
    shelf = store.rows(said.where(turns.c.state != "forgotten").group_by(turns.c.scope))
    by_scope.update({scope: count for scope, count, _ in shelf})
    return Totals(by_state, sum(row[2] for row in shelf), sum(row[1] for row in shelf), dict(by_scope.most_common()))
