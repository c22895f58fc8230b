"""Which words one text lost and gained in becoming another."""

import re
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

# Chinese and Japanese have no spaces, so there each character is a word.
_WORDS = re.compile(r"\s+|[^\W\u3040-\u9fff]+|.", re.DOTALL)
# Comparing takes quadratic time or worse. A longer stretch is compared by lines, or else shown as replaced whole.
MOST_COMPARED = 600
CONTEXT_CHARACTERS = 200


class Run(NamedTuple):
    mark: Literal["same", "del", "ins"]
    text: str


def between(old: str, new: str) -> list[Run]:
    """Long stretches that did not change are cut down to their ends."""
    before, after = _WORDS.findall(old), _WORDS.findall(new)
    start = _alike(before, after)
    end = _alike(before[start:][::-1], after[start:][::-1])
    head, tail = "".join(before[:start]), "".join(before[len(before) - end :])
    middle = _pairs(before[start : len(before) - end], after[start : len(after) - end])
    runs: list[Run] = []
    for lost, gained in [(head, head), *middle, (tail, tail)]:
        runs += [Run("same", _cut(lost))] if lost == gained else [Run("del", lost), Run("ins", gained)]
    return [run for run in runs if run.text]


def _alike(one: list[str], other: list[str]) -> int:
    """How many words they begin with in common."""
    unlike = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(unlike, min(len(one), len(other)))


def _pairs(before: list[str], after: list[str]) -> list[tuple[str, str]]:
    if max(len(before), len(after)) > MOST_COMPARED:
        before, after = ("".join(each).splitlines(keepends=True) for each in (before, after))
    if max(len(before), len(after)) > MOST_COMPARED:
        return [("".join(before), "".join(after))]
    pairs: list[tuple[str, str]] = []
    for tag, *ends in SequenceMatcher(None, before, after).get_opcodes():
        lost, gained = "".join(before[ends[0] : ends[1]]), "".join(after[ends[2] : ends[3]])
        # Changes with only a space between them read better as one.
        if tag != "equal" and len(pairs) > 1 and pairs[-1] == (" ", " "):
            pairs[-2:] = [(f"{pairs[-2][0]} {lost}", f"{pairs[-2][1]} {gained}")]
        else:
            pairs.append((lost, gained))
    return pairs


def _cut(text: str) -> str:
    is_long = len(text) > 3 * CONTEXT_CHARACTERS
    return f"{text[:CONTEXT_CHARACTERS]} … {text[-CONTEXT_CHARACTERS:]}" if is_long else text
