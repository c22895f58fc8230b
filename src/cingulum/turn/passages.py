"""Cut a reply into the few passages that are worth a model's time."""

import re
from collections.abc import Sequence, Set

from cingulum.faculties.control.concepts import concepts

# A sentence encoder blurs more than a few sentences, and a heading alone says too little.
LONGEST_PASSAGE = 240
SHORTEST_PASSAGE = 60
# Each costs an embedding, of about 5 ms.
MOST_PASSAGES = 12

_BREAK = re.compile(r"(?<=[.!?])\s+|\n\s*\n|\n(?=\s*(?:[-*]|\d+\.)\s)|```\w*")
_STRETCH = re.compile(rf"\S.{{0,{LONGEST_PASSAGE - 2}}}(?=\s|$)|\S{{1,{LONGEST_PASSAGE}}}")


def cut(reply: str) -> list[str]:
    found: list[str] = []
    for part in _BREAK.split(reply):
        for stretch in _STRETCH.findall(" ".join(part.split())):
            if found and len(found[-1]) < SHORTEST_PASSAGE and len(found[-1]) + len(stretch) < LONGEST_PASSAGE:
                found[-1] += f" {stretch}"
            else:
                found.append(stretch)
    return found or [reply[:LONGEST_PASSAGE]]


def choose(passages: list[str], sought: Sequence[Set[str]]) -> list[str]:
    """The passages with most of each set of concepts, in turn, and after those the earliest."""
    if len(passages) <= MOST_PASSAGES:
        return passages
    held = [concepts(passage) for passage in passages]
    rankings = [sorted(range(len(held)), key=[-len(wanted & each) for each in held].__getitem__) for wanted in sought]
    best = dict.fromkeys(position for rank in zip(*rankings, strict=True) for position in rank)
    return [passages[position] for position in list(best)[: max(MOST_PASSAGES, len(sought))]]
