"""Rehearse the few memories that matter and are due, so that they last without being used."""

from collections.abc import Sequence
from datetime import datetime
from heapq import nlargest
from itertools import combinations
from typing import Any

from sqlalchemy import Row

from cingulum.cognition import strength
from cingulum.cognition.association import PRUNED_UNDER
from cingulum.intake.feedback import associate
from cingulum.recall.graph import weight_of
from cingulum.store import due, links, memories
from cingulum.store.rows import to_memory, to_trace
from cingulum.store.store import Store
from cingulum.store.write import Write


def choose(store: Store, count: int, now: datetime) -> list[Row[Any]]:
    rows = due.worth_replaying(store, strength.STIRRING)
    priorities = [strength.replay_priority(row, to_trace(row), row.standing == "verified", now) for row in rows]
    return [rows[at] for at in nlargest(count, range(len(rows)), key=priorities.__getitem__) if priorities[at] > 0]


def pairs(source: Store | Write, chosen: Sequence[Row[Any]], now: datetime) -> list[tuple[int, int]]:
    """Those that have something to do with each other. To link all that fall due on one night would only add noise."""
    edges = links.touching(source, [row.ordinal for row in chosen])
    edges = [edge for edge in edges if weight_of(edge, now) >= PRUNED_UNDER]
    linked = {frozenset(edge[:2]) for edge in edges if edge.type not in ("replaces", "contradicts")}
    return [
        (one.ordinal, other.ordinal)
        for one, other in combinations(chosen, 2)
        if {one.ordinal, other.ordinal} in linked or (one.session and one.session == other.session)
    ]


def rehearse(write: Write, chosen: Sequence[Row[Any]]) -> list[str]:
    rows = memories.with_ordinals(write, [row.ordinal for row in chosen])
    for ordinal, row in rows.items():
        trace = strength.graded(to_memory(row), to_trace(row), "replayed", write.now)
        memories.set_trace(write, ordinal, trace, undoable=True)
    return [row.id for row in chosen if row.ordinal in rows]


def strengthen(write: Write, chosen: Sequence[Row[Any]]) -> int:
    return associate(write, pairs(write, chosen, write.now), undoable=True)
