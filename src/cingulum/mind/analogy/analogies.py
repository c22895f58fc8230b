"""Find past problems with the shape of a new one, map their parts, and offer their solutions."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cingulum.attention.reach import Reach
from cingulum.cognition.cues import prose
from cingulum.intake.screening import screen
from cingulum.mind.analogy import episodes, mapping, relations, shapes
from cingulum.mind.analogy.catalogue import SOLVED, Catalogue
from cingulum.mind.analogy.shapes import Shape
from cingulum.mind.lookout import Lookout, asked, clipped, hit_of
from cingulum.records import Hit, Memory, StoredTurn

NAME = "analogy"
# How many are read and compared closely, for a caller and unasked.
CANDIDATES, QUICK_CANDIDATES = 24, 4
# What the catalogue may take in before a message: some milliseconds' worth.
QUICK_ROWS = 300
# What a shared relation loses if it is a cause in one and an effect in the other, or is denied in only one.
OTHER_LINK, OTHER_SIGN = 0.25, 0.1
# The share of the strength that comes from the meaning of the two accounts without their nouns.
SKELETON_SHARE = 1 / 3
SKELETON_COSINE = 0.15
WEAKEST = 0.25
# With more than this share of its nouns in common, a problem is of the same domain, and is for recall to find.
SAME_DOMAIN = 0.5
# What it is worth to a pair of parts that they come at the same point of their accounts, beside having the same roles.
PLACE_WORTH = 0.2
QUOTED_CHARACTERS = 400


@dataclass(frozen=True, slots=True, kw_only=True)
class Analogy:
    """`hit` is the past problem, with the twin's strength from 0 to 1 as its score.

    `relations` are those that the two share. Each of `parts` is a thing of the new problem and its counterpart.
    """

    hit: Hit
    solution: str
    relations: Sequence[str]
    parts: Sequence[tuple[str, str]]


class Analogies(list[Analogy]):
    """Strongest first. `degraded` says, in sentences, what the search had to do without."""

    degraded: Sequence[str] = ()


class Solved(NamedTuple):
    item: Memory | StoredTurn
    problem: str
    solution: str


def find(reach: Reach, problem: str, limit: int, scope: str | None) -> Analogies:
    lookout = Lookout(reach, asked(reach, NAME, problem, limit, scope), patient=True, kinds=SOLVED)
    found = Analogies(twins(lookout, prose(problem) or problem, limit, WEAKEST))
    found.degraded = lookout.degraded
    shown = [reach.desk.memory(each.hit.id).ordinal for each in found if each.hit.kind]
    reach.desk.churn.count_shown(shown, None, reach.desk.clock())
    reach.desk.churn.ran((NAME, bool(found), bool(found)))
    return found


def twins(lookout: Lookout, problem: str, limit: int, weakest: float) -> list[Analogy]:
    shape, reach = shapes.read(problem), lookout.reach if lookout.patient else None
    read = [(each, shapes.read(each.problem)) for each in _candidates(lookout, shape, limit)]
    nouns = shape.nouns
    read = [(each, past) for each, past in read if len(nouns & past.nouns) <= SAME_DOMAIN * len(nouns)]
    scores = strengths(shape, [past for _, past in read], reach)
    found: list[Analogy] = []
    for score, (solved, past) in sorted(zip(scores, read, strict=True), key=lambda each: -each[0]):
        if score < weakest or len(found) == limit:
            break
        was, solution = clipped(solved.problem, QUOTED_CHARACTERS), clipped(solved.solution, QUOTED_CHARACTERS)
        if not screen(f"{was}\n{solution}"):
            shared = [claim.relation for claim in shape.claims if claim.relation in past.relations]
            hit = hit_of(solved.item, was, score)
            found.append(Analogy(hit=hit, solution=solution, relations=shared, parts=_parts(shape, past, reach)))
    return found


def strengths(shape: Shape, others: Sequence[Shape], reach: Reach | None) -> list[float]:
    """Without a `reach`, or its embedder, by relations alone."""
    overlaps = np.array([_overlap(shape, each) for each in others])
    vectors = reach.vectors([each.skeleton for each in (shape, *others)]) if reach and others else None
    if vectors is not None:
        overlaps += SKELETON_SHARE * (vectors[1:] @ vectors[0] - overlaps)
    return list(overlaps.tolist())


def _overlap(one: Shape, other: Shape) -> float:
    theirs = {claim.relation: claim for claim in other.claims}
    shared = sum(
        relations.weight(claim.relation)
        * (1 - OTHER_LINK * (claim.link != twin.link) - OTHER_SIGN * (claim.denied != twin.denied))
        for claim in one.claims
        if (twin := theirs.get(claim.relation))
    )
    # The one that is added keeps a single shared relation from making a perfect twin.
    return shared / math.sqrt(math.prod(1 + sum(map(relations.weight, each.relations)) for each in (one, other)))


def _candidates(lookout: Lookout, shape: Shape, limit: int) -> Iterator[Solved]:
    most, least = (max(CANDIDATES, 2 * limit), 1) if lookout.patient else (QUICK_CANDIDATES, 2)
    catalogue = lookout.reach.part(Catalogue)
    catalogue.catch_up(lookout.view, None if lookout.patient else QUICK_ROWS)
    ordinals = catalogue.nominate(lookout, shape.relations, most, least).tolist()
    # This reaches accounts whose wording the relations do not cover.
    ordinals += lookout.nearest(shape.skeleton, most // 2, SKELETON_COSINE)
    for memory in lookout.read(list(dict.fromkeys(ordinals))).values():
        yield Solved(memory, *shapes.divided(memory.title, memory.body))
    for problem, solution in episodes.alike(lookout.reach, lookout.sight.scope, shape.relations, most // 2, least):
        yield Solved(problem, prose(problem.text), solution.text)


def _parts(shape: Shape, past: Shape, reach: Reach | None) -> list[tuple[str, str]]:
    ours, theirs = shape.parts, past.parts
    if not (ours and theirs):
        return []
    roles = np.array([[len(a.roles & b.roles) / len(a.roles | b.roles) for b in theirs] for a in ours], np.float32)
    worth = roles - PLACE_WORTH * np.array([[abs(a.place - b.place) for b in theirs] for a in ours], np.float32)
    vectors = reach.vectors([part.name for part in (*ours, *theirs)]) if reach else None
    if vectors is None:
        pairs = mapping.assign(worth)
    else:
        pairs = mapping.relational(vectors[: len(ours)], vectors[len(ours) :], worth)
    return [(ours[a].name, theirs[b].name) for a, b in pairs if roles[a, b] > 0]
