"""The intentions faculty: hear what is to be brought up later, and bring it up once, at a good time."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache

from cingulum.attention.protocol import Attending, Moment, Sleep, Step
from cingulum.attention.reach import Reach
from cingulum.cognition import scopes, upcoming
from cingulum.cognition.faculty import Bid
from cingulum.display.text import plural
from cingulum.errors import InvalidInput
from cingulum.faculties import control
from cingulum.mind.intentions import cues, hearing, tact, wording
from cingulum.mind.intentions.entries import CANCELLED, DONE, LAPSED, RAISED, WAITING, Intention
from cingulum.mind.intentions.leaning import Leaning
from cingulum.mind.intentions.subject import NAME, Intentions, keep
from cingulum.store.rows import digest

# The rest wait for the next message. Of inferred ones, there is one at a time.
MOST_AT_ONCE = 3
# Far longer than choosing a prompt takes. A hold that was never used, as after a crash, then ends.
HOLD = timedelta(seconds=30)
# To pass over a remark says less than to refuse it.
IGNORED_WEIGHT = 0.3
# The share of a promise's words with which a message speaks of it, and with which it reports it kept.
SPEAKS_OF, REPORTS = 0.3, 0.6
_PAST = r"\b(?:already|just|sent|went|was|did|had|got|done|told|paid|made|wrote|gave|\w{3,}ed)\b"
_NOT_YET = r"\b(?:not|yet|will|before|should|forgot|need|to \w+ (?:the|my))\b|n['’]t\b|['’]ll\b|\?"
_PROMISING = (
    r"(?i)\b(?:i['’]ll|i will|i promised|i have to|i need to|tell you|let you know|keep you posted|report back)\b"
)
_DUE = "due "


class IntentionsFaculty(Attending):
    name = NAME

    def __init__(self, reach: Reach) -> None:
        super().__init__(reach)
        self._ledger, self._leaning = reach.ledger(Intention), Leaning(reach, NAME)
        # The notes of the session that this process served last, by which a heartbeat knows whether the user is busy.
        self._latest: dict[str, float] = {}

    def offer(self, moment: Moment) -> Iterator[Bid]:
        if not moment.message.strip():  # Nobody may be there to be told.
            return
        notes = self._latest = moment.notes(NAME)
        if tact.is_incident(moment.message):
            notes["incident"] = moment.now.timestamp()
        heard = hearing.in_message(moment.message, moment.now)
        # "Remind me again tomorrow" is about what was just raised, and is no new reminder.
        is_answer = self._take_answer(notes.pop("raised", ()), moment)
        waiting = self._ledger.open(moment.scope)
        yield from () if is_answer else self._keep_heard(heard, moment)
        notes["asked"] = is_answer or bool(heard)
        waiting = [each for each in waiting if not self._close_if_kept(each, moment)]
        ready = [] if heard else self._cued(waiting, moment.message, moment, is_action=False)
        if not (moment.cues.correction or _within(notes, "incident", tact.INCIDENT, moment.now)):
            ready += self._due(waiting, moment.now, notes)
        yield from self._bids(ready, moment)

    def caution(self, action: str, moment: Moment) -> Iterable[Bid]:
        waiting = [each for each in self._ledger.open(moment.scope) if each.cue]
        # What an edit writes may mention anything. Only its path says what is being done.
        deed = action.partition("\n")[0] if action.startswith("edit ") else action
        return self._bids(self._cued(waiting, control.cue(deed), moment, is_action=True), moment) if waiting else ()

    def raised(self, bids: Sequence[Bid], moment: Moment) -> None:
        if ids := [bid.key.split()[1] for bid in bids if bid.key.startswith(_DUE)]:
            with self._ledger.writing() as page:
                for each in (found for id in ids for found in page.find(id=id, state=WAITING)):
                    page.put(replace(each, state=RAISED, held_by=""))
            moment.notes(NAME)["raised"] = [*moment.notes(NAME).get("raised", ()), *ids]

    def reflect(self, reply: str, steps: Sequence[Step], moment: Moment) -> None:
        notes = moment.notes(NAME)
        deeds = [each for each in steps if each.effect != "look"]
        notes["failing"] = moment.now.timestamp() if deeds and not deeds[-1].worked else 0.0
        # A reply to a reminder only repeats it.
        if moment.may_keep and not (notes.get("asked") or notes.get("raised")):
            for each in hearing.in_reply(reply, moment.now):
                with suppress(InvalidInput):  # It failed screening, and nobody had asked for it.
                    keep(self.reach, replace(each, scope=moment.scope), None, [moment.session])

    def beat(self, now: datetime) -> Iterator[str]:
        if hasattr(time, "tzset"):  # A process that stays up would keep the zone that it started in.
            time.tzset()
        desk = self.reach.desk
        if desk.actor != "person" or _within(self._latest, "incident", tact.INCIDENT, now):
            return
        for each in self._hold(self._due(self._ledger.open(desk.store.scope), now, self._latest), "", RAISED):
            desk.churn.ran((NAME, True, True))
            yield wording.raised(each)

    def sleep(self, night: Sleep) -> Iterator[str]:
        waiting = self._ledger.open(scopes.EVERY)
        inferred = [each for each in waiting if each.is_inferred]
        stale = [each for each in inferred if night.now - upcoming.instant(each.due or each.at) > 2 * tact.STALE]
        for each in () if night.dry_run else stale:
            self._ledger.change(each.id, lambda it: replace(it, state=LAPSED), night.operation)
        if stale:
            yield f"Let go of {plural(len(stale), 'old promise')} that never came up."

    def _keep_heard(self, heard: Sequence[Intention | hearing.Unclear], moment: Moment) -> Iterator[Bid]:
        for number, each in enumerate(heard):
            if isinstance(each, hearing.Unclear):
                said = wording.NO_TIME
            elif not moment.may_keep:
                said = wording.PRIVATE
            else:
                try:
                    scope = moment.scope if each.cue else scopes.GLOBAL
                    kept = keep(self.reach, replace(each, scope=scope), None, [moment.session])
                    moment.notes(NAME)["set"] = [moment.number + 1, kept.id]
                    said = f"{wording.was_set(kept)}. Cingulum will raise it; tell the user when."
                except InvalidInput as error:
                    said = f"No reminder was set: {error}."
            if not (isinstance(each, Intention) and each.is_inferred):
                yield Bid(f"heard {moment.number} {number}", said, hope=0.6, news=0.9)

    def _take_answer(self, ids: Sequence[str], moment: Moment) -> bool:
        """Learn from the message after a reminder. True if it put the reminder off."""
        raised = [each for id in ids for each in self._ledger.find(id=id, state=RAISED)]
        answer = hearing.answer(moment.message) if raised else ""
        spoken_of = [each for each in raised if cues.overlap(_matter(each, moment.now), moment.message) >= SPEAKS_OF]
        until = upcoming.find(moment.message[: hearing.LONGEST_SENTENCE], moment.now) if answer == "later" else None
        for each in spoken_of or raised:
            is_taken = answer in ("done", "taken") or (bool(spoken_of) and answer != "dismissed")
            self.reach.desk.churn.heeded(NAME, obeyed=is_taken)
            if answer == "later":
                with suppress(InvalidInput):  # The time has passed.
                    self.reach.part(Intentions).snooze(each.id, until.at if until else "in 1 hour")
                continue
            if answer in ("done", "dismissed"):
                self._ledger.put(replace(each, state=DONE if answer == "done" else CANCELLED))
            if each.is_inferred:
                self._leaning.learn(welcome=is_taken, weight=1.0 if is_taken or answer else IGNORED_WEIGHT)
        return answer == "later"

    def _close_if_kept(self, intention: Intention, moment: Moment) -> bool:
        """ "I sent Sam the figures" closes the loop. What was asked for is closed only by hand."""
        if not (intention.is_inferred and intention.due and re.search(_PAST, said := moment.message[:600].lower())):
            return False
        if re.search(_NOT_YET, said) or cues.overlap(_matter(intention, intention.at), said) < REPORTS:
            return False
        self._ledger.change(intention.id, lambda it: replace(it, state=DONE))
        return True

    def _due(self, waiting: Sequence[Intention], now: datetime, notes: dict[str, float]) -> list[Intention]:
        quiet, mid_task = self.reach.desk.settings.intentions.quiet, _within(notes, "failing", tact.MID_TASK, now)
        return [each for each in waiting if tact.may_raise(each, now, quiet, mid_task=mid_task)]

    def _cued(self, waiting: Sequence[Intention], text: str, moment: Moment, *, is_action: bool) -> list[Intention]:
        """An occasion does not come back, so it waits neither for the morning nor for a pause."""
        vector = cache(lambda: moment.embed(text) if is_action else moment.vector)
        cued = [each for each in waiting if each.cue and not (each.is_inferred and moment.session in each.sources)]
        return [each for each in cued if cues.fit(self.reach, each.cue, text, vector()) >= cues.FIRES]

    def _bids(self, ready: Sequence[Intention], moment: Moment) -> list[Bid]:
        return [
            Bid(
                f"{_DUE}{each.id} {each.due}",
                wording.raised(each),
                hope=0.5 if each.is_inferred else 1.0,
                doubt=0.0 if each.is_inferred else 0.6,
                news=0.6 if each.is_inferred else 1.0,
                heading=wording.HEADING,
            )
            for each in self._hold(ready, digest(moment.session)[:8], WAITING)
        ]

    def _hold(self, ready: Sequence[Intention], holder: str, state: str) -> list[Intention]:
        """Those that no other process has raised, changed or is about to raise."""
        welcome = [each for each in ready if each.is_inferred and each.sureness + self._leaning.level() >= 1]
        wanted = [*(each for each in ready if not each.is_inferred), *welcome[:1]][:MOST_AT_ONCE]
        if not wanted:
            return []
        with self._ledger.writing() as page:
            return [
                page.put(replace(found, state=state, held_by=holder))
                for each in wanted
                for found in page.find(id=each.id, state=WAITING)
                if found.due == each.due and (found.held_by in ("", holder) or abs(page.write.now - found.at) > HOLD)
            ]


def _within(notes: dict[str, float], name: str, span: timedelta, now: datetime) -> bool:
    return abs(now.timestamp() - notes.get(name, 0.0)) < span.total_seconds()


def _matter(intention: Intention, now: datetime) -> str:
    """Its words without the promising and the time."""
    found = upcoming.find(intention.text, now)
    return re.sub(_PROMISING, "", found.rest if found else intention.text)


FACULTY = IntentionsFaculty
