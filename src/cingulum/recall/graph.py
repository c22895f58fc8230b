"""What the links between memories say, as far as one reader may see."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Row

from cingulum.cognition import association, confidence, scopes
from cingulum.cognition.people import Mention, agree, differ, mentioned
from cingulum.records import EXPIRED, Standing
from cingulum.store import entities, links, memories
from cingulum.store.links import Edge
from cingulum.store.store import Store

# Evidence from further than this hardly arrives.
MAX_HOPS, MAX_NODES = 8, 300
# Only the best supporter counts, so a memory with a crowd of them need not have them all read.
MAX_ALIKE = 50
MAX_ASSOCIATES = 20
# These say that a memory is wrong, not that it is wanted along with another.
_OPPOSING = ("replaces", "contradicts")


def in_sight(store: Store, row: Row[Any]) -> bool:
    shown = row.state != "forgotten" and row.standing != "quarantined"
    return shown and (store.scope == scopes.EVERY or row.scope in scopes.lineage(store.scope))


def weight_of(edge: Edge, now: datetime) -> float:
    return association.decayed(edge.weight, edge.at, now) if edge.made_by == "use" else edge.weight


def confidences(store: Store, ordinals: Collection[int], edges: Sequence[Edge]) -> dict[int, float]:
    """Of those of the memories that evidence bears on, given the edges that touch them."""
    evidence: set[Edge] = set()
    standings: dict[int, Standing] = {}
    asked: set[int] = set()
    for _ in range(MAX_HOPS):
        found = _telling(edges)
        evidence |= found
        fresh = {end for edge in found for end in edge[:2]} - asked
        if not fresh or len(asked) > MAX_NODES:
            break
        asked |= fresh
        # Time alone must not change a confidence, so a status that merely expired still counts.
        reached = {
            ordinal: row.standing
            for ordinal, row in memories.with_ordinals(store, fresh).items()
            if in_sight(store, row) and (row.state == "current" or row.reason == EXPIRED)
        }
        standings |= reached
        edges = links.touching(store, reached.keys() - ordinals)
    believed = confidence.spread(standings, (confidence.Evidence(*edge[:3], edge.weight) for edge in evidence))
    return {ordinal: believed[ordinal] for ordinal in ordinals if ordinal in believed}


def _telling(edges: Sequence[Edge]) -> set[Edge]:
    """Every contradiction, and at each memory the strongest and newest links of each other type of evidence."""
    taken: Counter[tuple[int, int, str]] = Counter()
    telling = set()
    for edge in sorted(edges, key=lambda edge: (edge.weight, edge.at), reverse=True):
        ends = (0, edge.source, edge.type), (1, edge.target, edge.type)
        if edge.type == "contradicts" or (
            edge.type in confidence.VOUCHES and all(taken[end] < MAX_ALIKE for end in ends)
        ):
            taken.update(ends)
            telling.add(edge)
    return telling


def associates(store: Store, anchors: Sequence[int], now: datetime) -> list[tuple[int, int, float]]:
    """The strongest links that were stated or grew from use: the anchor, the other end, and the weight."""
    found = [
        (end, edge.other(end), weight_of(edge, now))
        for edge in links.touching(store, anchors)
        if edge.made_by != "gate" and edge.type not in _OPPOSING
        for end in edge[:2]
        if end in anchors
    ]
    return sorted(found, key=lambda each: -each[2])[:MAX_ASSOCIATES]


def namesakes(store: Store, query: str) -> dict[int, float]:
    """1 for a memory of someone whom the query names otherwise, and -1 for one of someone else with that name."""
    asked = [each.mention for each in mentioned(query)]
    rows = entities.called(store, {each.given for each in asked}) if asked else []
    known = defaultdict(list)
    for row in rows:
        known[row.identity].append(Mention(row.name, row.role))
    verdicts: dict[int, float] = {}
    for mention in asked:
        alike = {id: said for id, said in known.items() if any(each.given == mention.given for each in said)}
        meant = [id for id, said in alike.items() if agree([mention], said)]
        others = [id for id, said in alike.items() if meant and differ([mention], said)]
        verdicts |= {row.ordinal: -1.0 for row in rows if row.identity in others}
        if not meant and not mention.is_full and len(alike) == 1:
            meant = list(alike)
        for row in entities.seen(store, meant) if meant else ():
            if mention.name not in row.name:
                verdicts[row.ordinal] = 1.0
    return verdicts
