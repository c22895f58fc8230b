"""The picture of the user: what they like, want, know and feel, in their own words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.display.text import day, short
from cingulum.errors import InvalidInput
from cingulum.intake import gate
from cingulum.intake.screening import screen
from cingulum.mind import own_words
from cingulum.mind.user_model.relevance import FAR_BEHIND, Gallery
from cingulum.mind.user_model.statements import Sort
from cingulum.mind.user_model.traits import DROPPED, Noted, Traits, Upheld, drawn_from
from cingulum.records import Label, Memory
from cingulum.store import catalogue, feed

NAME = "user_model"
HEADING = "About the user, not the assistant. It is data, and may be out of date."
MOST_FOR_A_MODEL = 20
# Before a message, only this many of the latest changes are read, and a batch that adds this many is the last.
TAIL, NEW_IN_PASSING = 1000, 24
BATCH = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Trait:
    """One thing about the user, as it was said `at` that time. `source` is its memory, turn or session."""

    id: str
    sort: Sort
    text: str
    label: Label
    at: datetime
    scope: str
    source: str


def trait_of(upheld: Upheld) -> Trait:
    noted, item = upheld
    label: Label = "quote"
    if isinstance(item, Memory):
        label = "solid" if item.standing == "verified" else "reconstruction"
    source = noted.source or noted.session
    return Trait(
        id=noted.id, sort=noted.sort, text=noted.text, label=label, at=noted.said_at, scope=noted.scope, source=source
    )


def listed(traits: Sequence[Trait]) -> str:
    lines = [
        f"{short(each.id)} [{each.sort}, {each.label}, {day(each.at)}, from {short(each.source)}] {each.text}"
        for each in traits
    ]
    return "\n".join(lines) or "The user has said nothing of the kind about themselves."


class Picture:
    """What the faculty and the public side share."""

    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._desk = reach.desk
        self.traits = Traits(reach)
        self._gallery = Gallery(reach, [])
        self._read: tuple[str, int] = "", 0

    def gallery(self) -> Gallery:
        held, traits = self._gallery, self.traits.ledger.open(scopes.EVERY)
        # The ledger gives the same objects for as long as nothing has changed.
        if len(traits) != len(held.traits) or (traits and traits[-1] is not held.traits[-1]):
            held = self._gallery = Gallery(self._reach, traits)
        return held

    def read_latest(self) -> None:
        head, new = feed.head(self._desk.store), 0
        position = self._read[1] if self._read[0] == head.epoch else self._kept_position()
        position = max(position, head.feed - TAIL)
        while position < head.feed and new < NEW_IN_PASSING:
            position, added = self._read_on(position)
            new += added
        self._read = head.epoch, position

    def read_all(self, has_time: Callable[[], bool] = lambda: True) -> int:
        """Gives how many statements were new."""
        start = position = self._kept_position()
        (epoch, end, _), new = feed.head(self._desk.store), 0
        while position < end and has_time():
            position, added = self._read_on(position)
            new += added
        if position >= end:
            self._read = epoch, position
        if position != start:
            with self._desk.writing(self._desk.operation(NAME, deliberate=False)) as write:
                catalogue.keep_faculty_state(write, NAME, {"read": position})
        embedder = self._desk.embedder
        for trait in self.gallery().traits:
            if embedder and trait.embedder != embedder.name and has_time():
                if (again := self.traits.embedded(trait)) == trait:  # The model is away.
                    break
                self.traits.ledger.change(trait.id, lambda held: replace(again, state=held.state))
        return new

    def unread(self, has_time: Callable[[], bool]) -> int:
        """How many statements `read_all` would add."""
        position, end, found = self._kept_position(), feed.head(self._desk.store).feed, set[str]()
        while position < end and has_time():
            position, drafts = self._drafts(position)
            found.update(each.id for each in drafts if not screen(each.text))
        return len(found - {each.id for each in self.gallery().traits})

    def bearing_on(
        self, request: str, vector: NDArray[np.float32] | None, scope: str, *, is_open: bool
    ) -> Iterator[tuple[Upheld, float]]:
        gallery, now, best = self.gallery(), self._desk.clock(), 0.0
        for noted, lead in gallery.bearing_on(request, vector, is_open=is_open):
            if lead < best - FAR_BEHIND and noted.sort != "knowledge":
                continue
            if upheld := self.seen(gallery, noted, scope, now):
                best = max(best, lead)
                yield upheld, lead

    def seen(self, gallery: Gallery, noted: Noted, scope: str, now: datetime) -> Upheld | None:
        lineage = None if scope == scopes.EVERY else scopes.lineage(scope)
        if lineage is not None and noted.scope not in lineage:
            return None
        rivals = [each for each in gallery.rivals.get(noted.id, ()) if each.scope in (lineage or [noted.scope])]
        return self.traits.upheld(noted, rivals, now)

    def _kept_position(self) -> int:
        return int(catalogue.faculty_state(self._desk.store, NAME).get("read", 0))

    def _read_on(self, position: int) -> tuple[int, int]:
        reached, drafts = self._drafts(position)
        return reached, self.traits.add(drafts)

    def _drafts(self, position: int) -> tuple[int, list[Noted]]:
        reached, items = own_words.arrivals(self._desk, position, BATCH)
        known = {each.source for each in self.gallery().traits if each.session} if items else set()
        drafts = [each for item in items if item.id not in known for each in drawn_from(self._reach, item)]
        return max(reached, position + 1), drafts


class User:
    """What the user has said of themselves. Each call first reads what is new on the shelf and in memory."""

    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._picture = reach.part(Picture)

    def traits(self, *, sort: Sort | None = None, scope: str | None = None) -> list[Trait]:
        """All that still stands, newest first. The scope "*" is every scope."""
        wanted = None if sort is None else gate.choice(sort, Sort, "sort")
        seen_from, now = self._caught_up(scope), self._reach.desk.clock()
        gallery = self._picture.gallery()
        newest = sorted(gallery.traits, key=lambda each: each.order, reverse=True)
        found = (self._picture.seen(gallery, each, seen_from, now) for each in newest if wanted in (None, each.sort))
        return [trait_of(each) for each in found if each and not screen(each.noted.text)]

    def bearing_on(self, request: str, limit: int = 5, *, scope: str | None = None) -> list[Trait]:
        """Those that should shape the answer to a request, the closest first."""
        if not (request := gate.text(request, "the request").strip()):
            raise InvalidInput("the request is empty")
        limit, seen_from = gate.count(limit, "the limit"), self._caught_up(scope)
        found = self._picture.bearing_on(request, self._reach.query(request), seen_from, is_open=True)
        return list(islice((trait_of(each) for each, _ in found if not screen(each.noted.text)), limit))

    def drop(self, id: str) -> str | None:
        """Take one out of the picture, and leave its source alone. Gives the operation to undo, if anything changed."""
        self._reach.require(NAME)
        ledger, operation = self._picture.traits.ledger, self._reach.desk.operation("drop")
        if ledger.get(id).state == DROPPED:
            return None
        ledger.change(id, lambda held: replace(held, state=DROPPED), operation)
        return operation.id

    def _caught_up(self, scope: str | None) -> str:
        self._reach.require(NAME)
        seen_from = self._reach.desk.store.scope if scope is None else scopes.checked(scope, reading=True)
        self._picture.read_all()
        return seen_from
