"""Read a query: its telling terms, the people and days that it names, and the text to embed. None of it is syntax."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition import dates
from cingulum.cognition.english import FUNCTION_WORDS
from cingulum.cognition.entities import identifiers
from cingulum.index.index import View
from cingulum.index.pieces import pieces
from cingulum.index.rows import Role, speaker_code
from cingulum.index.terms import code, terms
from cingulum.index.words import speaker_tag

Scores = NDArray[np.float32]

# A long query is searched by this many of its rarest terms, since each term costs time.
MAX_TERMS = 24
# Only this much of either end is read at all. People put the point first or last.
END_CHARACTERS = 10_000
# Some systems know no local time before this.
EARLIEST_DAY = date(1970, 1, 3) if os.name == "nt" else date(2, 1, 1)

FUNCTION_TERMS = frozenset(terms(" ".join(FUNCTION_WORDS)))
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class Terms:
    """Terms, how many items hold each, their rarity as BM25 has it, and which are identifiers to be matched exactly."""

    words: list[str]
    codes: NDArray[np.uint32]
    frequency: NDArray[np.int64]
    rarity: Scores
    exact: NDArray[np.bool_]

    @cached_property
    def shares(self) -> Scores:
        """Each term's share of the rarity of those that the brain knows."""
        known = self.rarity * (self.frequency > 0)
        return np.asarray(known / max(known.sum(), 1e-6), np.float32)

    def only(self, kept: NDArray[np.int64]) -> "Terms":
        arrays = self.codes[kept], self.frequency[kept], self.rarity[kept], self.exact[kept]
        return Terms([self.words[at] for at in kept], *arrays)


@dataclass(frozen=True, slots=True)
class Period:
    """Days as ordinals of the calendar, and the same span in Unix seconds."""

    first: int
    last: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Query:
    """`gist` is what is embedded. `speakers` are the codes of the people named who speak in this brain."""

    text: str
    gist: str
    terms: Terms
    speakers: NDArray[np.uint32]
    periods: list[Period]


def weigh(words: list[str], codes: Sequence[int], view: View, exact: Collection[str] = ()) -> Terms:
    coded = np.array(codes, np.uint32)
    frequency = view.words.frequencies(words) + np.count_nonzero(view.columns.marks(view.tail_rows, coded), axis=0)
    items = np.maximum(view.words.count + len(view.tail_rows), frequency)
    rarity = np.log1p((items - frequency + 0.5) / (frequency + 0.5)).astype(np.float32)
    return Terms(words, coded, frequency, rarity, np.array([word in exact for word in words], np.bool_))


def telling_terms(text: str, view: View) -> Terms:
    every = list(dict.fromkeys(terms(text)))
    words = [term for term in every if term not in FUNCTION_TERMS] or every
    weighed = weigh(words, [code(word) for word in words], view, {terms(each)[0] for each in identifiers(text)})
    if len(words) <= MAX_TERMS:
        return weighed
    return weighed.only(np.sort(np.argsort(-weighed.rarity * (weighed.frequency > 0), kind="stable")[:MAX_TERMS]))


def telling_part(text: str, sought: Terms) -> str:
    """The piece of a long text that holds the most of the sought terms."""
    candidates = pieces(text)
    if len(candidates) <= 1:
        return text.strip()
    worth = dict(zip(sought.words, sought.rarity.tolist(), strict=True))
    return max(candidates, key=lambda piece: sum(worth[term] for term in worth.keys() & terms(piece)))


def read(text: str, now: datetime, view: View) -> Query:
    if len(text) > 2 * END_CHARACTERS:
        text = f"{text[:END_CHARACTERS]}\n{text[-END_CHARACTERS:]}"
    days = dates.asked_about(text, now.date())
    # "Last Tuesday" names a day, not words: an old turn that says "last Tuesday" means another.
    worded = _without(text, [each for each in days if each.relative])
    names = _speakers_named(text, view)
    sought = telling_terms(_as_first_person(worded, names), view)
    gist = _as_first_person(_without(text, days), names)
    return Query(
        telling_part(text, sought),
        telling_part(gist, sought),
        sought,
        np.array(list(dict.fromkeys(map(speaker_code, names))), np.uint32),
        list(dict.fromkeys(_period(each, now) for each in days)),
    )


def _without(text: str, days: list[dates.Mention]) -> str:
    rest = text
    for each in reversed(days):
        rest = re.sub(r"\b(on|in|during) $", "", rest[: each.start]).rstrip() + rest[each.end :]
    return rest if _WORD.search(rest) else text


def _speakers_named(text: str, view: View) -> list[str]:
    # A writer who uses capitals gives them to names, so "mark" is then a verb.
    careless = text[1:] == text[1:].lower()
    words = [word for word in dict.fromkeys(_WORD.findall(text)) if careless or word[0].isupper()]
    words = [
        word for word in words if word.lower() not in FUNCTION_WORDS or (word.istitle() and not text.startswith(word))
    ]
    codes = [speaker_code(word) for word in words]
    committed = view.words.frequencies([speaker_tag(each) for each in codes], "tags")
    recent = set(view.tail_rows["speaker"][view.tail_rows["role"] == Role.PERSON.value].tolist())
    return [word for word, each, count in zip(words, codes, committed, strict=True) if count or each in recent]


def _as_first_person(text: str, names: list[str]) -> str:
    """People say "I", not their own name. Where the name does stand, someone else is greeting them."""
    if not names:
        return text
    name = f"(?:{'|'.join(map(re.escape, names))})"
    rewritten = re.sub(rf"\b{name}['’]s?(?!\w)", "my", text)
    rewritten = re.sub(rf"\b{name}\b", "I", re.sub(rf"\b{name} and {name}\b", "we", rewritten))
    return text if set(terms(rewritten)) <= FUNCTION_TERMS else rewritten


def _period(days: dates.Mention, now: datetime) -> Period:
    # A bare offset that is this machine's stands for its zone, whose offset differs in summer.
    is_local = isinstance(now.tzinfo, timezone) and now.utcoffset() == now.astimezone().utcoffset()

    def midnight(day: date) -> int:
        return int(datetime.combine(max(day, EARLIEST_DAY), time(), None if is_local else now.tzinfo).timestamp())

    return Period(
        days.first.toordinal(), days.last.toordinal(), midnight(days.first), midnight(days.last + timedelta(1))
    )
