"""What the index keeps about one item, as one row of numbers and a list of term codes."""

import re
from collections import Counter
from enum import IntEnum, IntFlag
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple, get_args
from zlib import crc32

import numpy as np

from cingulum.index.terms import code, terms
from cingulum.records import About, Kind, Memory, Standing, StoredTurn
from cingulum.store.feed import Entry

KINDS = get_args(Kind)
SUBJECTS = get_args(About)
STANDINGS = get_args(Standing)
FOREVER = np.iinfo(np.int64).max


class Role(IntEnum):
    MEMORY = 1
    USER = 2
    ASSISTANT = 3
    PERSON = 4
    MACHINE = 5


class Life(IntEnum):
    """Hidden covers what is forgotten, quarantined or erased, and row 0, which stands for no row."""

    HIDDEN = 0
    CURRENT = 1
    OUTDATED = 2


class Shape(IntFlag):
    ASKS = 1
    FIRST_PERSON = 2


ROW = np.dtype(
    [
        ("scope", "u8"),
        ("at", "i8"),
        ("until", "i8"),
        ("terms_start", "i8"),
        ("terms_count", "u4"),
        ("stamp", "u4"),  # A checksum of the text, by which the vectors see that they are stale.
        ("session", "u4"),
        ("previous", "u4"),
        ("next", "u4"),
        ("speaker", "u4"),
        ("length", "u4"),
        ("details_length", "u4"),
        ("role", "u1"),
        ("life", "u1"),
        ("standing", "u1"),
        ("kind", "u1"),
        ("about", "u1"),
        ("shape", "u1"),
    ],
    align=True,
)

# A term's mark: how often it is in what was said, and where else it stands.
TERM = np.dtype([("code", "u4"), ("mark", "u1")])
TIMES, IN_TITLE, IN_DETAILS = 0x1F, 0x20, 0x40

_ROLES = {
    "user": Role.USER,
    "human": Role.USER,
    "assistant": Role.ASSISTANT,
    "tool": Role.MACHINE,
    "system": Role.MACHINE,
}
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur|me)\b")


class Described(NamedTuple):
    row: dict[str, Any]
    terms: list[tuple[int, int]]


@lru_cache(maxsize=4096)
def scope_code(scope: str) -> int:
    return int.from_bytes(blake2b(scope.encode(), digest_size=8).digest())


@lru_cache(maxsize=4096)
def speaker_code(speaker: str) -> int:
    """A speaker goes by the first word of their name, as people do in questions."""
    return next(map(code, terms(speaker)), 0)


def role_of(item: Memory | StoredTurn) -> Role:
    return Role.MEMORY if isinstance(item, Memory) else _ROLES.get(item.speaker.lower(), Role.PERSON)


def life_of(item: Memory | StoredTurn) -> Life:
    if item.state == "forgotten" or (isinstance(item, Memory) and item.standing == "quarantined"):
        return Life.HIDDEN
    return Life.CURRENT if item.state == "current" else Life.OUTDATED


def stamp_of(item: Memory | StoredTurn) -> int:
    return crc32(item.text.encode()) | 1 if item.text.strip() else 0


def describe(entry: Entry) -> Described:
    item = entry.item
    said = terms(item.text)
    marks = {term: min(times, TIMES) for term, times in Counter(said).items()}
    row = {
        "scope": scope_code(item.scope),
        "at": int(item.at.timestamp()),
        "until": FOREVER,
        "stamp": stamp_of(item),
        "session": entry.session,
        "previous": entry.previous,
        "length": len(said),
        "role": role_of(item),
        "life": life_of(item),
        "shape": _shape_of(item.text),
    }
    if isinstance(item, Memory):
        elsewhere, mark = terms(item.title), IN_TITLE
        row["standing"] = STANDINGS.index(item.standing)
        row["kind"] = KINDS.index(item.kind)
        row["about"] = SUBJECTS.index(item.about)
        if item.until:
            row["until"] = int(item.until.timestamp())
    else:
        elsewhere, mark = terms(item.details), IN_DETAILS
        row["speaker"] = speaker_code(item.speaker)
        row["details_length"] = len(elsewhere)
    for term in set(elsewhere):
        marks[term] = marks.get(term, 0) | mark
    return Described(row, sorted(zip(map(code, marks), marks.values(), strict=True)))


def _shape_of(text: str) -> int:
    asks = Shape.ASKS.value if "?" in text or "？" in text else 0
    return asks | (Shape.FIRST_PERSON.value if _FIRST_PERSON.search(text) else 0)
