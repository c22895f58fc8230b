"""Fit the best memories into a budget of tokens."""

import math
from dataclasses import replace

from cingulum.display import text
from cingulum.records import Brief, Found, Hit

# Ids and dates take more tokens than prose, which averages four characters to one.
CHARACTERS_A_TOKEN = 3.0
# A memory this far behind the best, in log-odds, is not worth a place in a prompt.
FAR_BEHIND = 4.0


def tokens(words: str) -> int:
    """An estimate that errs on the high side, since every model counts differently."""
    plain = len(words.encode("ascii", "ignore"))
    return math.ceil(plain / CHARACTERS_A_TOKEN) + math.ceil((len(words.encode()) - plain) / 2)


def pack(found: Found, budget: int) -> Brief:
    """Titles first, best first, so that one long memory cannot take the room of several; then bodies, as they fit."""
    worthy = [
        hit
        for hit in found.hits
        if found.verdict != "abstain" and hit.label != "guess" and (hit is found.hits[0] or not hit.outdated)
        if hit.score >= found.hits[0].score - FAR_BEHIND
    ]
    packed: dict[str, Hit] = {}
    titles = [replace(hit, excerpt=hit.text.partition("\n")[0]) for hit in worthy]
    for hit in (*titles, *worthy):
        if tokens(_joined(packed | {hit.id: hit})) <= budget:
            packed[hit.id] = hit
    joined = _joined(packed)
    return Brief(text=joined, tokens=tokens(joined), found=replace(found, hits=list(packed.values())))


def _joined(hits: dict[str, Hit]) -> str:
    return "\n".join(map(text.hit, hits.values()))
