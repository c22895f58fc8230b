"""Two ways to look at all that a brain holds: its tables, and what its public interface says."""

import json
from dataclasses import asdict
from datetime import UTC, datetime

from sqlalchemy import select

from cingulum.store.schema import metadata

_ORDINALS = ("ordinal", "source", "target", "echoes", "previous", "last_spoken")


def rows(brain):
    """By table, with ids in place of ordinals."""
    store = brain._desk.store
    found = {name: [dict(row._mapping) for row in store.rows(select(table))] for name, table in metadata.tables.items()}
    ids = {row["ordinal"]: row["id"] for row in (*found["memories"], *found["turns"])}
    for row in (row for table in found.values() for row in table):
        row.update({name: ids.get(row[name]) for name in _ORDINALS if isinstance(row.get(name), int)})
    return found


def said(brain):
    """As plain JSON values. It holds what was stored, and no figure that a better rule might change."""
    memories = {each.id: each for each in brain.memories(scope="*", state=None, limit=1000)}
    memories |= {case.memory.id: case.memory for case in brain.review.queue()}
    sessions, skills = brain.sessions(scope="*"), brain.skills.list(scope="*")
    view = {
        "memories": memories,
        "history": {id: brain.history(id) for id in memories},
        "links": {
            id: sorted((each.source, each.type, each.target, each.made_by) for each in brain.profile(id).links)
            for id in memories
        },
        "sessions": {each.id: brain.read(each.id) for each in sessions},
        "entities": {
            each.id: [each.names, sorted(memory.id for memory in each.memories)]
            for each in brain.entities.find(scope="*")
        },
        "core": {"identity": brain.core.identity(), **brain.core.documents()},
        "excluded": brain.capture.excluded(),
        "goals": {each.id: [each.title, each.state] for each in brain.goals.list(scope="*", closed=True)},
        "intentions": {each.id: each for each in brain.intentions.list(scope="*", closed=True)},
        "routines": {each.id: each for each in brain.routines.list(scope="*", closed=True)},
        "sources": {each.id: [each.type, each.location, each.state] for each in brain.sources.list()},
        "skills": {
            each.name: [each.id, each.state, each.approved, each.successes, brain.skills.versions(each.name)]
            for each in skills
            if each.id
        },
        "skill files": {each.name: brain.skills.read(each.name).decode() for each in skills if each.id},
    }
    return json.loads(json.dumps(view, default=_plain))


def _plain(value):
    return value.astimezone(UTC).isoformat() if isinstance(value, datetime) else asdict(value)


def differences(then, now, path=""):
    """Where `now` lacks or contradicts `then`. A later version may add fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [
            each for name, value in then.items() for each in differences(value, now.get(name, ...), f"{path}/{name}")
        ]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [
            each for at, pair in enumerate(zip(then, now, strict=True)) for each in differences(*pair, f"{path}/{at}")
        ]
    return [] if then == now else [f"{path}: {then!r} is now {now!r}"]
