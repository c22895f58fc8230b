"""What a memory descends from. Two that share any of it are one voice, however they were reworded on the way."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from cingulum.sources.entries import Descent
from cingulum.store import sharing
from cingulum.store.rows import digest, fingerprint
from cingulum.store.store import Store
from cingulum.store.write import Write

# Stands for ancestors that are not known, which might be any.
UNKNOWN = "unknown"
MOST_NAMES = 200
MOST_GENERATIONS = 20
_NAME = re.compile(r"[\w-]{1,64}", re.ASCII)


def brain_mark(epoch: str) -> str:
    return f"b{digest('brain', epoch)}"


def document_mark(title: str, body: str) -> str:
    """Two brains that have read the same passage are one source."""
    return f"d{fingerprint(title, body)}"


def bounded(names: Iterable[str]) -> frozenset[str]:
    given = set(names)
    kept = frozenset(sorted(filter(_NAME.fullmatch, given))[:MOST_NAMES])
    return kept if kept and kept == given else kept | {UNKNOWN}


def are_independent(one: Collection[str], other: Collection[str]) -> bool:
    return UNKNOWN not in one and UNKNOWN not in other and set(one).isdisjoint(other)


def of(source: Store | Write, rows: Sequence[Any], epoch: str) -> dict[str, frozenset[str]]:
    """For each memory: this brain, itself, what it replaced, absorbed or was drawn from, and where those came from."""
    names: dict[str, set[str]] = {}
    parents: dict[str, set[str]] = defaultdict(set)
    generation = list(rows)
    for _ in range(MOST_GENERATIONS):
        if not generation:
            break
        names |= _own_names(source, generation)
        replaced = sharing.memories_by(source, "replaced_by", [row.id for row in generation])
        drawn_on = sharing.memories_by(source, "id", {id for row in generation for id in row.sources})
        for row in replaced:
            parents[row.replaced_by].add(row.id)
        for row in generation:
            parents[row.id] |= {each.id for each in drawn_on if each.id in row.sources}
        generation = [row for row in (*replaced, *drawn_on) if row.id not in names]

    def gathered(id: str) -> frozenset[str]:
        family = {id}
        while more := {parent for each in family for parent in parents[each]} - family:
            family |= more
        return bounded([brain_mark(epoch), *(name for each in family for name in names.get(each, [UNKNOWN]))])

    return {row.id: gathered(row.id) for row in rows}


def _own_names(source: Store | Write, rows: Sequence[Any]) -> dict[str, set[str]]:
    names = {row.id: {row.id} for row in rows}
    from_peers = [row.id for row in rows if row.origin == "peer"]
    descents = {row.key: json.loads(row.data) for row in sharing.entries_by_key(source, Descent.KIND, from_peers)}
    for id in from_peers:
        names[id].update(descents.get(id, {}).get("lineage") or [UNKNOWN])
    imported = {row.ordinal: row.id for row in rows if row.origin == "import"}
    for version in sharing.wordings(source, imported):
        names[imported[version.ordinal]].add(document_mark(version.title, version.body))
    return names
