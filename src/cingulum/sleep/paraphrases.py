"""Merge memories that say the same. The one that stands must be faithful to both: nothing lost, and nothing added."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import Row

from cingulum.cognition.confidence import EVIDENCE, PRIORS
from cingulum.cognition.strength import FADING_KINDS
from cingulum.errors import ModelUnavailable
from cingulum.intake import claims, merging
from cingulum.intake.duplicates import plainly_same, same_occasion
from cingulum.models.entailment import Entailer
from cingulum.records import MAX_TITLE_CHARACTERS
from cingulum.store import links, memories
from cingulum.store.links import Edge
from cingulum.store.rows import batches, fingerprint
from cingulum.store.store import Store
from cingulum.store.write import Write

MOST_PAIRS = 50_000
BATCH = 32


class Merge(NamedTuple):
    absorbed: Row[Any]
    survivor: Row[Any]
    edge: Edge


@dataclass(slots=True)
class Plan:
    merges: list[Merge] = field(default_factory=list)
    kept_apart: list[Edge] = field(default_factory=list)
    left: list[str] = field(default_factory=list)


def plan(store: Store, entailer: Entailer, seconds: float, expiring: Collection[int]) -> Plan:
    """Judge the likest pairs that the gate has linked, until the time is up."""
    planned, deadline = Plan(), time.monotonic() + seconds
    gone, standing = set(expiring), set[int]()
    edges = links.unchecked(store, claims.MERGE_COSINE, MOST_PAIRS)
    unavailable = ""
    for number, some in enumerate(batches(edges, BATCH)):
        if number and time.monotonic() > deadline:
            planned.left.append(f"At least {len(edges) - number * BATCH:,} pairs are not yet judged for merging.")
            break
        possible = _possible(store, [edge for edge in some if gone.isdisjoint(edge[:2])], planned)
        try:
            verdicts = _faithful(possible, entailer)
        except ModelUnavailable as error:
            unavailable = f"Only plain rewordings were merged: {error}."
            possible = [each for each in possible if not _to_judge(each)]
            verdicts = [True] * len(possible)
        for merge, faithful in zip(possible, verdicts, strict=True):
            absorbed, survivor = merge.absorbed.ordinal, merge.survivor.ordinal
            if not faithful:
                planned.kept_apart.append(merge.edge)
            # Each is judged against the one that stands, so a meaning cannot drift along a chain.
            elif gone.isdisjoint((absorbed, survivor)) and absorbed not in standing:
                planned.merges.append(merge)
                gone.add(absorbed)
                standing.add(survivor)
    planned.left += [unavailable] if unavailable else []
    return planned


def _possible(store: Store, edges: Sequence[Edge], planned: Plan) -> list[Merge]:
    rows = memories.with_ordinals(store, {end for edge in edges for end in edge[:2]})
    edges = [edge for edge in edges if edge.source in rows and edge.target in rows]
    alike = [edge for edge in edges if _alike(rows[edge.source], rows[edge.target])]
    # Evidence would carry over to the survivor, and sleep must never raise a confidence.
    ties = links.touching(store, {end for edge in alike for end in edge[:2]})
    weighty = {end for edge in ties if edge.type in EVIDENCE for end in edge[:2]}
    possible = []
    for edge in alike:
        absorbed, survivor = sorted((rows[end] for end in edge[:2]), key=lambda row: _claim_to_stand(row, weighty))
        if not (absorbed.pinned or absorbed.ordinal in weighty or (absorbed.body and not survivor.body)):
            possible.append(Merge(absorbed, survivor, edge))
    planned.kept_apart += set(edges) - {each.edge for each in possible}
    return possible


def _alike(one: Row[Any], other: Row[Any]) -> bool:
    lasts_alike = (one.kind == "status") == (other.kind == "status")
    if one.scope != other.scope or not lasts_alike or not same_occasion(one, other):
        return False
    return plainly_same(one.title, other.title) or claims.could_be_paraphrases(one.title, other.title)


def _claim_to_stand(row: Row[Any], weighty: Collection[int]) -> tuple[Any, ...]:
    age = row.at.timestamp() * (1 if row.kind == "status" else -1)
    lasting = row.kind not in FADING_KINDS
    return (
        PRIORS[row.standing],
        row.pinned,
        row.ordinal in weighty,
        bool(row.body),
        lasting,
        row.helped,
        age,
        -row.ordinal,
    )


def _to_judge(merge: Merge) -> list[tuple[str, str]]:
    absorbed, survivor, _ = merge
    titles = [] if plainly_same(absorbed.title, survivor.title) else [(absorbed.title, survivor.title)]
    same_body = not absorbed.body or fingerprint(absorbed.body, "") == fingerprint(survivor.body, "")
    return titles if same_body else [*titles, (absorbed.body, survivor.body)]


def _faithful(merges: Sequence[Merge], entailer: Entailer) -> list[bool]:
    """The model knows sentences, so bodies that are longer than a title must be the same word for word."""
    asked = list(map(_to_judge, merges))
    pairs = [pair for some in asked for pair in some if max(map(len, pair)) <= MAX_TITLE_CHARACTERS]
    answers = dict(zip(pairs, claims.paraphrases(pairs, entailer.entails), strict=True)) if pairs else {}
    return [all(answers.get(pair, False) for pair in some) for some in asked]


def carry_out(write: Write, merges: Sequence[Merge]) -> dict[str, str]:
    """A memory that has changed since the plan is left for another night."""
    rows = memories.with_ordinals(write, {row.ordinal for each in merges for row in each[:2]})
    done = {}
    for merge in merges:
        if all(row.ordinal in rows and rows[row.ordinal].version == row.version for row in merge[:2]):
            links.mark_checked(write, [merge.edge])
            merging.merge(write, rows[merge.absorbed.ordinal], rows[merge.survivor.ordinal])
            done[merge.absorbed.id] = merge.survivor.id
    return done
