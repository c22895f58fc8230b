"""All that the brain has made of one memory."""

import math
from datetime import datetime
from typing import Any

from sqlalchemy import Row

from cingulum.cognition import scopes, strength
from cingulum.cognition.confidence import PRIORS
from cingulum.recall import graph
from cingulum.records import Link
from cingulum.reports import Profile
from cingulum.store import links, memories
from cingulum.store.rows import to_memory, to_trace
from cingulum.store.store import Store


def of(store: Store, row: Row[Any], now: datetime, *, with_links: bool = True) -> Profile:
    """Its links are those that the reader's scope sees, or the memory's own if the reader's does not see it."""
    if row.scope not in scopes.lineage(store.scope):
        store = store.seen_from(row.scope)
    memory, trace, edges = to_memory(row), to_trace(row), links.touching(store, [row.ordinal])
    others = memories.with_ordinals(store, {edge.other(row.ordinal) for edge in edges if with_links})
    ids = {ordinal: each.id for ordinal, each in others.items() if graph.in_sight(store, each)} | {row.ordinal: row.id}
    curve = strength.curve(memory, trace)
    return Profile(
        memory=memory,
        confidence=graph.confidences(store, [row.ordinal], edges).get(row.ordinal, PRIORS[memory.standing]),
        strength=curve.at(now),
        stability=None if math.isinf(curve.stability) else curve.stability,
        intensity=trace.intensity,
        helped=trace.helped,
        ignored=trace.ignored,
        links=[
            Link(edge.type, ids[edge.target], graph.weight_of(edge, now), ids[edge.source], edge.made_by)
            for edge in sorted(edges)
            if edge.other(row.ordinal) in ids
        ],
    )
