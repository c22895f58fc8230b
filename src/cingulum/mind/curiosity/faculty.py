"""Notice what memory keeps failing to answer, look for it, and then ask the user once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from cingulum.attention.protocol import Attending, Moment, Sleep, Step
from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.cognition.cues.text import find, plain
from cingulum.cognition.faculty import Bid
from cingulum.display import text
from cingulum.mind import own_words
from cingulum.mind.curiosity import questions
from cingulum.mind.curiosity.wonder import (
    ANSWERED,
    ASKED,
    MISS_LASTS,
    MISSED,
    NAME,
    OPEN,
    Miss,
    Wonder,
    Wondered,
    is_miss,
)
from cingulum.mind.lookout import hit_of
from cingulum.mind.searches import Searches
from cingulum.records import SessionOutcome, StoredTurn
from cingulum.turn import keeping, leads

# Out of the blue, the user is asked no more often than this.
BETWEEN_QUESTIONS = timedelta(days=1)
# A thorough search takes up to a second.
SEARCHES_AT_A_TIME = 3
# "OK" and "yes" are small talk too, but in the middle of the work.
_LULL = r"hi|hello|hey|morning|afternoon|evening|thanks|thank you|cheers"
_ASK = "gap "


class CuriosityFaculty(Attending):
    name = NAME

    def __init__(self, reach: Reach) -> None:
        super().__init__(reach)
        self._wonder = reach.part(Wonder)
        self._searches = reach.part(Searches)

    def offer(self, moment: Moment) -> Iterator[Bid]:
        wonder = self._wonder
        question = questions.asked_in(moment.message) if moment.found else ""
        if not (question or wonder.gaps(moment.scope)):
            return
        wonder.read_latest()
        same = list[Wondered]()
        if question and moment.found and is_miss(question, moment.found.hits, moment.found.verdict):
            if moment.may_keep and not (moment.found.degraded and self.reach.desk.embedder):
                self._searches.settle()
                wonder.count(Miss(question, moment.scope, moment.session, moment.now, by_user=True))
            same = wonder.like(question, self.reach.query(question), wonder.ledger.open(moment.scope))
            yield from self._found(same)
        if moment.may_keep:
            yield from self._hear(moment)
            yield from self._ask(moment, same)

    def raised(self, bids: Sequence[Bid], moment: Moment) -> None:
        for id in (bid.key.removeprefix(_ASK) for bid in bids if bid.key.startswith(_ASK)):
            self._wonder.ledger.change(
                id, lambda gap: replace(gap, state=ASKED, asked_at=moment.now) if gap.state == OPEN else gap
            )
            moment.notes(NAME)["raised"] = id

    def reflect(self, reply: str, steps: Sequence[Step], moment: Moment) -> None:
        """A bare answer counts only if the assistant did put the question."""
        notes = moment.notes(NAME)
        for gap in self._wonder.gaps(moment.scope) if "raised" in notes else ():
            put = (each for each in reply.split("?")[:-1] if questions.may_answer(gap.question, each[-200:]))
            if gap.id == notes["raised"] and any(put):
                notes["put"] = moment.number

    def conclude(self, outcome: SessionOutcome, moment: Moment) -> None:
        self._search_new()

    def beat(self, now: datetime) -> Iterable[str]:
        self._search_new()
        return ()

    def sleep(self, night: Sleep) -> Iterator[str]:
        wonder = self._wonder
        if not night.dry_run:
            self._searches.settle()
        for gap in sorted(wonder.gaps(scopes.EVERY), key=lambda each: each.searched):
            if night.left() > 0 and (wonder.search(gap) if night.dry_run else wonder.look_into(gap, night.operation)):
                yield f"Found the answer to the gap {text.short(gap.id)}."
        held = wonder.ledger.open(scopes.EVERY)
        stale = [each for each in held if each.state == MISSED and night.now - each.missed_at > MISS_LASTS]
        if stale and not night.dry_run:
            with wonder.ledger.writing() as page:
                for each in stale:
                    page.drop(each)

    def _search_new(self) -> None:
        self._searches.settle()
        self._wonder.read_latest()
        for gap in [each for each in self._wonder.gaps(scopes.EVERY) if not each.searched][:SEARCHES_AT_A_TIME]:
            self._wonder.look_into(gap)

    def _found(self, same: Sequence[Wondered]) -> Iterator[Bid]:
        """The shelf is not searched on every message, so an answer that lies there is brought back."""
        for gap in (each for each in same if each.state == ANSWERED):
            if isinstance(turn := self._wonder.source(gap), StoredTurn) and (quote := self._wonder.quote(gap, turn)):
                hit = hit_of(turn, quote, 0.0)
                yield Bid(leads.key_of(hit), text.hit(hit), hope=0.9, heading=leads.EPISODES, hit=hit)

    def _hear(self, moment: Moment) -> Iterator[Bid]:
        notes = moment.notes(NAME)
        if moment.cues.trivial or moment.is_playing:
            return
        for gap in self._wonder.gaps(moment.scope):
            was_put = notes.get("raised") == gap.id and notes.get("put") == moment.number
            replies = was_put and questions.is_reply(gap.question, moment.message)
            if (replies or self._wonder.answer_in(gap, moment.message)) and self._wonder.close(gap, ""):
                words = f'This message answers what memory lacked: "{gap.question}" {keeping.TOOL} keeps it.'
                yield Bid(f"answered {gap.id}", words, hope=0.5, news=0.7)

    def _ask(self, moment: Moment, same: Sequence[Wondered]) -> Iterator[Bid]:
        if "raised" in moment.notes(NAME) or moment.cues.correction:
            return
        ready = [each for each in self._wonder.gaps(moment.scope) if each.state == OPEN and each.searched]
        again, words = {each.id for each in same}, own_words.content(moment.message[: questions.MOST_CHARACTERS])
        fitting = [each for each in ready if each.id in again or questions.topic(each.question) <= words]
        for gap in sorted(fitting or (ready if self._is_lull(moment) else []), key=lambda each: -each.misses)[:1]:
            line = f'A gap in memory [missed {gap.misses} times, last on {text.day(gap.missed_at)}]: "{gap.question}"'
            more = "Past conversations do not hold the answer either. The user could be asked, once."
            yield Bid(_ASK + gap.id, f"{line} {more}", hope=0.7 if fitting else 0.35, news=0.3)

    def _is_lull(self, moment: Moment) -> bool:
        cues = moment.cues
        if not ((cues.approval and not cues.asks) or (cues.trivial and find(_LULL, plain(moment.message)))):
            return False
        asked = (each.asked_at for each in self._wonder.ledger.open(scopes.EVERY) if each.asked_at)
        return all(moment.now - each >= BETWEEN_QUESTIONS for each in asked)
