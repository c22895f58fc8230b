"""The latest events and statements of the user's, and the beliefs that bear on one. No model is loaded for it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition import scopes
from cingulum.cognition.cues import standing
from cingulum.extraction import wording
from cingulum.extraction.grounds import content, particulars
from cingulum.index.rows import KINDS, Life, Role, Shape
from cingulum.index.sight import Sight
from cingulum.intake.capture import Capture
from cingulum.intake.desk import Desk
from cingulum.intake.screening import screen
from cingulum.mind import own_words
from cingulum.recall import query
from cingulum.recall.candidates import Nominator, top
from cingulum.records import Kind, Memory, StoredTurn
from cingulum.store import feed
from cingulum.store.rows import batches

# Of events, and again of the user's messages, so that a night costs the same in any brain.
LATEST = 1000
# Anything longer was pasted. Anything shorter, such as "I agree", says nothing by itself.
MESSAGE_TERMS, STATEMENT_CHARACTERS, LEAST_CONTENT = 80, 300, 2
WORD_BUCKETS = 2048
NEAREST = 3
_OF_ONESELF = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b")
# What points at the listener, or at what was just said, means something else each time.
_POINTS = re.compile(r"\b(?:you|your|it|that|this|those|them)\b(?! (?:morning|evening|week|month|year))|, [A-Z]\w+\W*$")


@dataclass(frozen=True)
class Source:
    """A memory's title, or one statement of a turn, put in the third person. Only a whole item has a `vector`."""

    item: Memory | StoredTurn
    ordinal: int
    text: str
    vector: NDArray[np.float32] | None = None

    @property
    def day(self) -> date:
        return self.item.at.astimezone().date()

    @cached_property
    def words(self) -> set[str]:
        return content(self.text)

    @cached_property
    def names(self) -> set[str]:
        return {each for each in particulars(self.text) if each.isalpha()}

    def likeness(self, other: "Source") -> float:
        shared = len(self.words & other.words) / max(1.0, (len(self.words) * len(other.words)) ** 0.5)
        return max(shared, 0.0 if self.vector is None or other.vector is None else float(self.vector @ other.vector))


def _stands_alone(clause: str) -> bool:
    return standing.is_rule(clause) or bool(
        _OF_ONESELF.search(clause) and not _POINTS.search(clause[0].lower() + clause[1:])
    )


def days(sources: Sequence[Source]) -> int:
    return len({each.day for each in sources})


def likenesses(sources: Sequence[Source]) -> NDArray[np.float32]:
    """Of every pair: the greater of their cosines by words and by meaning."""
    width = max((len(each.vector) for each in sources if each.vector is not None), default=0)
    words, meanings = np.zeros((len(sources), WORD_BUCKETS), np.float32), np.zeros((len(sources), width), np.float32)
    for place, each in enumerate(sources):
        words[place, [crc32(word.encode()) % WORD_BUCKETS for word in each.words]] = len(each.words) ** -0.5
        if each.vector is not None:
            meanings[place] = each.vector
    return np.asarray(np.maximum(words @ words.T, meanings @ meanings.T), np.float32)


class Past:
    """It gives no dream, nothing in quarantine, and nothing that the user keeps from the hooks."""

    def __init__(self, desk: Desk, now: datetime, left: Callable[[], float]) -> None:
        self._desk = desk
        self._store = desk.store.seen_from(scopes.EVERY)
        self._view = desk.index.read(0, embed=False)
        self._rows = self._view.columns.rows
        self._current = self._rows["life"] == Life.CURRENT.value
        self._capture, self._now, self._left = Capture(desk), now, left
        self._allowed: dict[tuple[str, str], bool] = {}
        self._among: dict[Sight, NDArray[np.int64]] = {}

    def episodes(self) -> list[Source]:
        """Newest first."""
        rows = self._rows
        said = (rows["role"] == Role.USER.value) & (rows["length"] <= MESSAGE_TERMS) & (rows["length"] > LEAST_CONTENT)
        found = self.sources([*self._latest(self._of_kind("event")), *self._latest(said)])
        return sorted(found, key=lambda each: each.item.at, reverse=True)

    def scars(self) -> list[Source]:
        return self.sources(self._latest(self._of_kind("scar")))

    def sources(self, ordinals: Sequence[int]) -> list[Source]:
        found: list[Source] = []
        for some in batches(ordinals, 100):
            if found and self._left() <= 0:
                break
            for ordinal, entry in feed.entries(self._store, some).items():
                found += [each for each in self._read(ordinal, entry.item) if len(each.words) >= LEAST_CONTENT]
        return found

    def nearest(self, source: Source, kinds: tuple[Kind, ...]) -> list[Source]:
        """The earlier memories of these kinds that its scope sees, the likest first."""
        sight, vectors = Sight(source.item.scope, "memories", kinds=kinds), self._view.vectors
        if sight not in self._among:
            self._among[sight] = np.flatnonzero(self._current & sight.sees(self._rows))
        if not len(among := self._among[sight]):
            return []
        if vectors and source.vector is not None:
            first, count = vectors.spans_of(among)
            ordinals = among[top(vectors.cosines(source.vector)[first] * (count > 0), NEAREST)][:NEAREST]
        else:
            terms = query.read(source.text, source.item.at, self._view).terms
            ordinals = Nominator(self._view, sight).by_words(terms, NEAREST)
        earlier = [each for each in self.sources(ordinals.tolist()) if each.item.at < source.item.at]
        return sorted(earlier, key=source.likeness, reverse=True)

    def is_meant(self, source: Source) -> bool:
        """Not said in a role-play, nor taken back. It reads the turns around, so it is asked of few."""
        if isinstance(source.item, Memory):
            return True
        return source.text in [
            wording.third_person(each, "the user") for each in own_words.stated_in(self._desk, source.item)
        ]

    def _of_kind(self, kind: Kind) -> NDArray[Any]:
        return np.asarray((self._rows["role"] == Role.MEMORY.value) & (self._rows["kind"] == KINDS.index(kind)))

    def _latest(self, chosen: NDArray[Any]) -> list[int]:
        among = np.flatnonzero(chosen & self._current & (self._rows["at"] <= self._now.timestamp()))
        return [int(each) for each in among[np.argsort(self._rows["at"][among], kind="stable")[::-1][:LATEST]]]

    def _read(self, ordinal: int, item: Memory | StoredTurn) -> Iterator[Source]:
        if item.state != "current" or not self._allows(item.session or "-", item.scope):
            return
        if isinstance(item, Memory):
            if item.origin != "dream" and item.standing != "quarantined" and not screen(item.title):
                text = wording.third_person(item.title, "the user") if item.about == "user" else item.title
                yield Source(item, ordinal, text, self._vector(ordinal))
        elif self._rows["shape"][ordinal] & Shape.FIRST_PERSON.value or standing.is_rule(item.text):
            clauses = own_words.stated(item.text)
            for clause in clauses:
                if len(clause) <= STATEMENT_CHARACTERS and _stands_alone(clause) and not screen(clause):
                    text = wording.third_person(clause, "the user")
                    yield Source(item, ordinal, text, self._vector(ordinal) if len(clauses) == 1 else None)

    def _allows(self, session: str, scope: str) -> bool:
        if (session, scope) not in self._allowed:
            self._allowed[session, scope] = self._capture.allows(session, scope)
        return self._allowed[session, scope]

    def _vector(self, ordinal: int) -> NDArray[np.float32] | None:
        if not (vectors := self._view.vectors):
            return None
        (first,), (count,) = vectors.spans_of(np.array([ordinal]))
        return np.asarray(vectors.values[first] * vectors.pieces["scale"][first], np.float32) if count else None
