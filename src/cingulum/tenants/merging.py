"""One answer from what a person's brain and their organisations' brains have found."""

import heapq
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cingulum.records import Found, Hit, Verdict

SIGNAL = "organisation"
LEAST_CONFIDENCE = 1e-4
_VERDICTS: tuple[Verdict, ...] = ("abstain", "seek", "deliberate", "answer")


def merged(own: Found, theirs: Mapping[str, Found], missed: Sequence[str], limit: int, share: float) -> Found:
    """`missed` says which organisations gave no answer. `share` caps the places of each that did."""
    sources: dict[str | None, Found] = dict([(None, own), *theirs.items()])
    home = next((_offset(found) for found in sources.values() if found.hits), 0.0)
    lists = [own.hits, *([_theirs(hit, name, _offset(it) - home) for hit in it.hits] for name, it in theirs.items())]
    # Each source's order stands, since it puts a memory ahead of the one that it replaced. A tie goes to the person.
    ranked = _distinct(list(heapq.merge(*lists, key=lambda hit: -hit.score)))

    cap, seen = max(1, math.ceil(limit * share)), Counter[str | None]()
    turns = []
    for hit in ranked:
        seen[hit.owner] += 1
        is_weak = hit.label == "guess" or sources[hit.owner].verdict == "abstain"
        turns.append((is_weak, seen[hit.owner] > (cap if hit.owner else max(cap, limit - cap))))
    # What a source has beyond its cap takes the places that the others have nothing good for.
    kept = sorted(sorted(range(len(ranked)), key=turns.__getitem__)[:limit], key=lambda at: (turns[at][0], at))

    verdict = max((found.verdict for found in sources.values()), key=_VERDICTS.index)
    notices = [f"In {name}: {line}" for name, it in theirs.items() for line in it.degraded if line not in own.degraded]
    return Found(
        hits=[ranked[at] for at in kept],
        verdict="seek" if missed and verdict == "abstain" else verdict,
        confidence=max((it.confidence for it in sources.values() if it.confidence is not None), default=None),
        degraded=[*own.degraded, *notices, *missed],
        hints=own.hints,
    )


def _offset(found: Found) -> float:
    """A score only ranks within its own brain. With this added, it is the log of the chance of being the answer."""
    if not found.hits:
        return 0.0
    best = max(hit.score for hit in found.hits)
    total = best + math.log(sum(math.exp(hit.score - best) for hit in found.hits))
    return math.log(max(1.0 if found.confidence is None else found.confidence, LEAST_CONFIDENCE)) - total


def _theirs(hit: Hit, owner: str, shift: float) -> Hit:
    return replace(hit, owner=owner, score=round(hit.score + shift, 3), why={**hit.why, SIGNAL: round(shift, 3)})


def _distinct(ranked: Sequence[Hit]) -> list[Hit]:
    """A memory that several hold in the same words is shown once, as the first has it."""
    holders: dict[object, str | None] = {}
    return [
        hit
        for hit in ranked
        if not hit.kind or holders.setdefault((hit.text, hit.scope, hit.outdated), hit.owner) == hit.owner
    ]
