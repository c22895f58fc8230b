"""What the index keeps about one item, as one row of numbers and a list of term codes."""

import re
from collections import Counter
from enum import IntEnum, IntFlag
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple, get_args
from zlib import crc32

import numpy as np

from cingulum.cognition import dates, strength
from cingulum.cognition.english import unlike_english
from cingulum.cognition.entities import entities
from cingulum.index.terms import code, terms
from cingulum.records import MERGED, About, Kind, Memory, Standing, StoredTurn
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
    """Hidden covers what is forgotten, quarantined, merged or erased, and row 0, which stands for no row."""

    HIDDEN = 0
    CURRENT = 1
    OUTDATED = 2


class Shape(IntFlag):
    ASKS = 1
    FIRST_PERSON = 2
    SECOND_PERSON = 4
    ENDS_ASKING = 8
    TELLS_TIME = 16
    HAS_NUMBER = 32
    PAST_TENSE = 64
    UNLIKE_ENGLISH = 128


ROW = np.dtype(
    [
        ("scope", "u8"),
        ("at", "i8"),
        ("until", "i8"),
        ("terms_start", "i8"),
        ("fading_since", "i8"),  # With the next two, a memory's curve of strength.
        ("stability", "f4"),
        ("peak", "f2"),
        ("record", "f2"),
        ("terms_count", "u4"),
        ("stamp", "u4"),  # A checksum of the text, by which the vectors see that they are stale.
        ("session", "u4"),
        ("previous", "u4"),
        ("next", "u4"),
        ("speaker", "u4"),
        ("length", "u4"),
        ("details_length", "u4"),
        ("refers_from", "i4"),  # The first and last day that the text speaks of, as ordinals of the calendar.
        ("refers_to", "i4"),
        ("entities", "u1"),
        ("role", "u1"),
        ("life", "u1"),
        ("standing", "u1"),
        ("kind", "u1"),
        ("about", "u1"),
        ("shape", "u1"),
        ("pinned", "?"),
    ],
    align=True,
)

# A term's mark: how often it is in what was said, and where else it stands.
TERM = np.dtype([("code", "u4"), ("mark", "u1")])
TIMES, IN_TITLE, IN_DETAILS, ENTITY = 0x1F, 0x20, 0x40, 0x80

_ROLES = {
    "user": Role.USER,
    "human": Role.USER,
    "assistant": Role.ASSISTANT,
    "tool": Role.MACHINE,
    "system": Role.MACHINE,
}
_CUES = {
    Shape.ASKS.value: re.compile("[?？]"),
    Shape.FIRST_PERSON.value: re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur|me)\b"),
    Shape.SECOND_PERSON.value: re.compile(r"\b[Yy]our?\b"),
    Shape.HAS_NUMBER.value: re.compile(r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twice)\b"),
    Shape.PAST_TENSE.value: re.compile(
        r"\b(?:I|[Ww]e)(?:['’]ve| have)? (?:just|recently|\w+ed|was|were|had|got|went)\b"
    ),
}
# Dates and names are looked for in this much of a text, which bounds the cost of a huge paste.
READ_CLOSELY_CHARACTERS = 4000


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
    withheld = isinstance(item, Memory) and (item.standing == "quarantined" or item.reason == MERGED)
    if item.state == "forgotten" or withheld:
        return Life.HIDDEN
    return Life.CURRENT if item.state == "current" else Life.OUTDATED


def stamp_of(item: Memory | StoredTurn) -> int:
    return crc32(item.text.encode()) | 1 if item.text.strip() else 0


def entity_codes(item: Memory | StoredTurn) -> dict[int, int]:
    """The code of each entity that an item names, with its mark. Items that share one are linked by it."""
    is_memory = isinstance(item, Memory)
    marks = dict.fromkeys(entities(item.text[:READ_CLOSELY_CHARACTERS], opening_words=is_memory), ENTITY)
    if isinstance(item, Memory):
        marks |= dict.fromkeys(entities(item.title, opening_words=True), ENTITY | IN_TITLE)
    return {entity_code(name): mark for name, mark in marks.items()}


def entity_code(name: str) -> int:
    return code(f"@{name}")


def describe(entry: Entry) -> Described:
    item = entry.item
    said = terms(item.text)
    marks = {term: min(times, TIMES) for term, times in Counter(said).items()}
    row: dict[str, Any] = {
        "scope": scope_code(item.scope),
        "at": int(item.at.timestamp()),
        "until": int(item.until.timestamp()) if item.until else FOREVER,
        "stamp": stamp_of(item),
        "session": entry.session,
        "previous": entry.previous,
        "length": len(said),
        "role": role_of(item),
        "life": life_of(item),
    }
    opening = item.text[:READ_CLOSELY_CHARACTERS]
    row["shape"] = sum(flag for flag, cue in _CUES.items() if cue.search(opening))
    row["shape"] |= Shape.ENDS_ASKING.value * item.text.rstrip().endswith(("?", "？"))
    row["shape"] |= Shape.UNLIKE_ENGLISH.value * unlike_english(opening)
    # Transcripts are stamped in UTC wherever they were written, so UTC is taken for local time.
    if days := dates.mentions(opening, (item.at if item.at.utcoffset() else item.at.astimezone()).date()):
        narrowest = min(days, key=lambda each: each.last - each.first)
        row["refers_from"], row["refers_to"] = narrowest.first.toordinal(), narrowest.last.toordinal()
        row["shape"] |= Shape.TELLS_TIME.value
    named = entity_codes(item)
    row["entities"] = min(len(named), 255)
    if isinstance(item, Memory):
        elsewhere, mark = terms(item.title), IN_TITLE
        row["standing"] = STANDINGS.index(item.standing)
        row["kind"] = KINDS.index(item.kind)
        row["about"] = SUBJECTS.index(item.about)
        row["peak"], row["stability"], since = strength.curve(item, entry.trace)
        row |= {"fading_since": int(since.timestamp()), "record": strength.record(item, entry.trace)}
        row["pinned"] = item.pinned
    else:
        elsewhere, mark = terms(item.details), IN_DETAILS
        row["speaker"] = speaker_code(item.speaker)
        row["details_length"] = len(elsewhere)
    for term in set(elsewhere):
        marks[term] = marks.get(term, 0) | mark
    return Described(row, sorted([*zip(map(code, marks), marks.values(), strict=True), *named.items()]))
