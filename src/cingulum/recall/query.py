"""A query is text: no character in it is syntax."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition.english import FUNCTION_WORDS
from cingulum.index.index import View
from cingulum.index.pieces import pieces
from cingulum.index.terms import code, terms

# A long query is searched by this many of its rarest terms, since each term costs time.
MAX_TERMS = 24
# Rarity is looked up for no more than this many, taken from both ends, where people put the point.
MAX_LOOKUPS = 2000

_FUNCTION_TERMS = frozenset(terms(" ".join(FUNCTION_WORDS)))


@dataclass(frozen=True, slots=True)
class Terms:
    """Terms with their codes, and their rarity as BM25's inverse document frequency."""

    words: list[str]
    codes: NDArray[np.uint32]
    rarity: NDArray[np.float32]
    known: NDArray[np.bool_]


def telling_terms(text: str, view: View) -> Terms:
    every = list(dict.fromkeys(terms(text)))
    words = [term for term in every if term not in _FUNCTION_TERMS] or every
    if len(words) > MAX_LOOKUPS:
        words = words[: MAX_LOOKUPS // 2] + words[-MAX_LOOKUPS // 2 :]
    codes = np.array([code(word) for word in words], np.uint32)
    in_tail = np.count_nonzero(view.columns.marks(view.tail_rows, codes), axis=0)
    frequency = view.words.frequencies(words) + in_tail
    items = np.maximum(view.words.count + len(view.tail_rows), frequency)
    rarity = np.log1p((items - frequency + 0.5) / (frequency + 0.5)).astype(np.float32)
    kept = np.sort(np.argsort(-rarity * (frequency > 0), kind="stable")[:MAX_TERMS])
    return Terms([words[at] for at in kept], codes[kept], rarity[kept], frequency[kept] > 0)


def telling_part(text: str, sought: Terms) -> str:
    """The piece of a long text that holds the most of the sought terms."""
    candidates = pieces(text)
    if len(candidates) <= 1:
        return text.strip()
    worth = dict(zip(sought.words, sought.rarity.tolist(), strict=True))
    return max(candidates, key=lambda piece: sum(worth[term] for term in worth.keys() & terms(piece)))
