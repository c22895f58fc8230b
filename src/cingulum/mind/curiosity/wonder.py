"""Count misses into gaps, search for their answers, and close them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.errors import NotFound
from cingulum.index.sight import Sight
from cingulum.intake.ledger import Entry
from cingulum.intake.screening import screen
from cingulum.mind import own_words
from cingulum.mind.curiosity import questions
from cingulum.mind.curiosity.questions import Shape, Wanted
from cingulum.mind.own_words import Item
from cingulum.mind.vectors import packed, unpacked
from cingulum.records import Hit, Memory, Verdict
from cingulum.store import erasures, feed
from cingulum.store.rows import to_memory, to_turn
from cingulum.store.write import Operation

NAME = "curiosity"
MISSED, OPEN, ASKED, ANSWERED, DISMISSED = "missed", "open", "asked", "answered", "dismissed"

# A question must come twice. Agents search by keywords all the time, so those must come three times.
QUESTION_MISSES, KEYWORD_MISSES = 2, 3
# The searches that an agent makes for a message are no new misses.
SAME_OCCASION = timedelta(minutes=10)
# A person who has just erased something looks for it, to see that it is gone. That must not store its words again.
AFTER_ERASING = timedelta(hours=1)
# A miss that is not repeated in this time, or among this many, is let go.
MISS_LASTS, MOST_MISSES = timedelta(days=30), 200
SEARCHED_HITS = 20
# The latest changes that are read in passing. The search covers what came before.
TAIL = 200
MOST_SOURCES = 20


@dataclass(frozen=True, kw_only=True)
class Wondered(Entry):
    """Until it is a gap, it has a shape and a vector, and no `question`. `answer` is the id of a memory or turn."""

    KIND = "gap"

    question: str = ""
    wanted: Wanted = "any"
    topic: tuple[str, ...] = ()
    whose: tuple[str, ...] = ()
    vector: str = ""
    embedder: str = ""
    misses: int = 0
    missed_at: datetime = datetime.fromtimestamp(0, UTC)  # noqa: RUF009
    missed_in: str = ""
    searched: bool = False
    asked_at: datetime | None = None
    answer: str = ""


class Miss(NamedTuple):
    """`by_user` is for a message, as against a search."""

    question: str
    scope: str
    session: str
    at: datetime
    by_user: bool


def is_miss(question: str, hits: Sequence[Hit], verdict: Verdict) -> bool:
    """A verdict may rest on the same question, shelved earlier, or on the reply that did not know."""
    if any(questions.answer_in(question, hit.text, hit.likeness) for hit in hits if not hit.outdated):
        return False
    return not hits or verdict != "answer" or questions.is_empty_handed(hits[0].text)


class Wonder:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._desk = reach.desk
        self.ledger = reach.ledger(Wondered)
        self._read = 0

    def gaps(self, scope: str) -> list[Wondered]:
        return [each for each in self.ledger.open(scope) if each.state in (OPEN, ASKED)]

    def like(self, question: str, vector: NDArray[np.float32] | None, among: Iterable[Wondered]) -> list[Wondered]:
        """The latest first."""
        shape, embedder = questions.shape(question), self._desk.embedder

        def cosine(other: Wondered) -> float | None:
            if vector is None or embedder is None or other.embedder != embedder.name:
                return None
            return float(unpacked([other.vector])[0] @ vector)

        same = (
            each
            for each in among
            if questions.are_same(shape, Shape(each.wanted, each.topic, each.whose), cosine(each))
        )
        return list(same)[::-1]

    def count(self, miss: Miss) -> None:
        erased_at = erasures.latest(self._desk.store)
        if screen(miss.question) or (erased_at and miss.at - erased_at < AFTER_ERASING):
            return
        vector, embedder = self._reach.query(miss.question), self._desk.embedder
        wanted, topic, whose = questions.shape(miss.question)
        new = Wondered(scope=miss.scope, state=MISSED, wanted=wanted, topic=topic, whose=whose)
        if embedder and vector is not None:
            new = replace(new, vector=packed(vector), embedder=embedder.name)
        held = self.ledger.open(miss.scope)
        same = [each for each in self.like(miss.question, vector, held) if each.state != ANSWERED or self.source(each)]
        with self.ledger.writing() as page:
            entry = next((stored for each in same for stored in page.find(id=each.id)), new)
            is_again = (
                miss.session and entry.missed_in == miss.session and abs(miss.at - entry.missed_at) < SAME_OCCASION
            )
            if entry.state in (ANSWERED, DISMISSED) or (is_again and not miss.by_user):
                return
            page.put(_missed_again(entry, miss))
            for old in [each for each in held if each.state == MISSED and each.id != entry.id][:-MOST_MISSES]:
                page.drop(old)

    def read_latest(self) -> None:
        """Close the gaps that a new memory or turn answers."""
        if not (gaps := self.gaps(scopes.EVERY)) or (head := feed.head(self._desk.store).feed) == self._read:
            return
        start = max(self._read if self._read < head else 0, head - TAIL)
        self._read, items = own_words.arrivals(self._desk, start, TAIL)
        for gap in gaps:
            seen = (each for each in items if each.scope in scopes.lineage(gap.scope))
            if answer := next((each for each in seen if self.quote(gap, each)), None):
                self.close(gap, answer.id)

    def search(self, gap: Wondered, *, may_write: bool = False) -> str:
        """The id of what answers it, if anything does. If it `may_write`, the sources are pulled as a last resort."""
        places = [self._in_the_brain, self._in_sources] if may_write else [self._in_the_brain]
        hits = (hit for place in places for hit in place(gap.question, gap.scope))
        items = (self._item(hit.id) for hit in hits if questions.may_answer(gap.question, hit.text))
        return next((each.id for each in items if each and self.quote(gap, each)), "")

    def look_into(self, gap: Wondered, operation: Operation | None = None) -> bool:
        """True if the search closed it."""
        if answer := self.search(gap, may_write=True):
            return self.close(gap, answer, operation)
        if not (gap.searched or self._desk.index.read(0, embed=False).unindexed):
            self.ledger.change(gap.id, lambda held: replace(held, searched=True), operation)
        return False

    def close(self, gap: Wondered, answer: str, operation: Operation | None = None) -> bool:
        """`answer` is empty for a message that is not on the shelf. False if it was closed already."""
        from cingulum.mind.drives.tending import Tending

        with self.ledger.writing(operation) as page:
            still = [each for each in page.find(id=gap.id) if each.state in (OPEN, ASKED)]
            for each in still:
                page.put(replace(each, state=ANSWERED, answer=answer, sources=(*each.sources, *filter(None, [answer]))))
        if still:
            self._desk.churn.ran((NAME, True, True))
            self._reach.part(Tending).reward("coverage")
        return bool(still)

    def source(self, gap: Wondered) -> Item | None:
        """What answered it, if that still stands."""
        return self._item(gap.answer) if gap.answer else None

    def quote(self, gap: Wondered, item: Item) -> str:
        if not questions.may_answer(gap.question, item.text):
            return ""
        if not isinstance(item, Memory) and not own_words.stated_in(self._desk, item):
            return ""
        return self.answer_in(gap, item.text)

    def answer_in(self, gap: Wondered, text: str) -> str:
        """Only what would answer if it were close in meaning is embedded."""
        if not (clause := questions.answer_in(gap.question, text, 1.0)) or screen(clause):
            return ""
        if questions.answer_in(gap.question, clause, None):
            return clause
        vectors = self._reach.vectors([gap.question, clause])
        return "" if vectors is None else questions.answer_in(gap.question, clause, float(vectors[0] @ vectors[1]))

    def _in_the_brain(self, question: str, scope: str) -> Iterable[Hit]:
        return self._reach.search(question, Sight(scope), SEARCHED_HITS, "thorough").hits

    def _in_sources(self, question: str, scope: str) -> Iterable[Hit]:
        """The sources are pulled and then searched here, so the question never leaves the machine."""
        from cingulum.sources.pulling import Pulling

        return self._in_the_brain(question, scope) if self._reach.part(Pulling).freshen(scope) else ()

    def _item(self, id: str) -> Item | None:
        try:
            what, row = self._desk.named(id, "memory", "turn")
        except NotFound:
            return None
        item = to_memory(row) if what == "memory" else to_turn(row)
        return item if own_words.is_own(item) else None


def _missed_again(entry: Wondered, miss: Miss) -> Wondered:
    is_stale = entry.state == MISSED and miss.at - entry.missed_at > MISS_LASTS
    misses = 1 if is_stale else entry.misses + 1
    sources = tuple(dict.fromkeys(filter(None, [*entry.sources, miss.session])))[:MOST_SOURCES]
    entry = replace(entry, misses=misses, sources=sources)
    if miss.by_user or not entry.missed_in:
        entry = replace(entry, missed_at=miss.at, missed_in=miss.session * miss.by_user)
    needed = QUESTION_MISSES if miss.by_user or "?" in miss.question else KEYWORD_MISSES
    if entry.state == MISSED and misses >= needed:
        return replace(entry, state=OPEN, question=" ".join(miss.question.split()))
    return entry
