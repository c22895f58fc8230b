"""The intentions faculty: hear what is to be brought up later, and bring it up once, at a good time."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache

from cingulum.attention.protocol import Attending, Moment, Sleep, Step
from cingulum.attention.reach import Reach
from cingulum.cognition import scopes, upcoming
from cingulum.cognition.cues import own
from cingulum.cognition.faculty import Bid
from cingulum.display.text import plural
from cingulum.errors import InvalidInput
from cingulum.faculties import control
from cingulum.mind.intentions import answers, cues, hearing, tact, wording
from cingulum.mind.intentions.entries import LAPSED, RAISED, WAITING, Intention
from cingulum.mind.intentions.leaning import Leaning
from cingulum.mind.intentions.subject import NAME, keep
from cingulum.store.rows import digest

# The rest wait for the next message. Of inferred ones, there is one at a time.
MOST_AT_ONCE = 3
_DUE = "due "


class IntentionsFaculty(Attending):
    name = NAME

    def __init__(self, reach: Reach) -> None:
        super().__init__(reach)
        self._ledger, self._leaning = reach.ledger(Intention), Leaning(reach, NAME)
        self._routines = None
        if reach.is_on("skills"):
            from cingulum.mind.routines.driver import Driver  # Routines build on this package.

            self._routines = Driver(reach)
        # The notes of the session that this process served last, by which a heartbeat knows whether the user is busy.
        self._latest: dict[str, float] = {}

    def offer(self, moment: Moment) -> Iterator[Bid]:
        if not moment.message.strip():  # Nobody may be there to be told.
            return
        notes = self._latest = moment.notes(NAME)
        if tact.is_incident(moment.message):
            notes["incident"] = moment.now.timestamp()
        heard = [] if moment.is_playing else hearing.in_message(moment.message, moment.now)
        notes["asked"] = bool(heard)
        if put_off := answers.take(self.reach, notes.pop("raised", ()), moment, any(map(hearing.points_back, heard))):
            heard = [each for each in heard if not hearing.points_back(each)]
            yield Bid(f"put off {moment.number}", " ".join(map(wording.was_set, put_off)), hope=0.6, news=0.9)
        waiting = [
            each
            for each in self._ledger.open(moment.scope)
            if not (
                answers.close_if_agreed(self.reach, each, moment) or answers.close_if_kept(self.reach, each, moment)
            )
        ]
        yield from self._keep_heard(heard, moment)
        ready = [] if heard or moment.is_playing else self._cued(waiting, moment.message, moment, is_action=False)
        is_free = not (moment.cues.correction or _within(notes, "incident", tact.INCIDENT, moment.now))
        yield from self._bids(ready + self._due(waiting, moment.now, notes) if is_free else ready, moment)
        if self._routines:
            is_free &= not _within(notes, "failing", tact.MID_TASK, moment.now)
            is_quiet = tact.is_quiet(moment.now, self.reach.desk.settings.intentions.quiet)
            yield from self._routines.offer(moment, is_free=is_free, is_quiet=is_quiet)

    def caution(self, action: str, moment: Moment) -> Iterable[Bid]:
        waiting = [each for each in self._ledger.open(moment.scope) if each.cue and "cingulum remind" not in action]
        # What an edit writes may mention anything. Only its path says what is being done.
        deed = action.partition("\n")[0] if action.startswith("edit ") else action
        return self._bids(self._cued(waiting, control.cue(deed), moment, is_action=True), moment) if waiting else ()

    def raised(self, bids: Sequence[Bid], moment: Moment) -> None:
        if self._routines:
            self._routines.raised(bids, moment)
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
        if moment.may_keep and not (moment.is_playing or notes.get("asked") or notes.get("raised")):
            for each in hearing.in_reply(reply, moment.now):
                with suppress(InvalidInput):  # It failed screening, and nobody had asked for it.
                    keep(self.reach, replace(each, scope=moment.scope), None, [moment.session])

    def beat(self, now: datetime) -> list[str]:
        if hasattr(time, "tzset"):  # A process that stays up would keep the zone that it started in.
            time.tzset()
        desk = self.reach.desk
        # Where no person would see it, a reminder waits for the next message.
        tells = desk.actor == "person" and not _within(self._latest, "incident", tact.INCIDENT, now)
        told = list(self._routines.beat(now, tells=tells)) if self._routines else []
        due = self._due(self._ledger.open(desk.store.scope), now, self._latest) if tells else []
        told += map(wording.raised, self._hold(due, "", RAISED))
        desk.churn.ran(*[(NAME, True, True)] * len(told))
        return told

    def sleep(self, night: Sleep) -> Iterator[str]:
        waiting = self._ledger.open(scopes.EVERY)
        inferred = [each for each in waiting if each.is_inferred]
        stale = [each for each in inferred if night.now - upcoming.instant(each.due or each.at) > 2 * tact.STALE]
        for each in () if night.dry_run else stale:
            self._ledger.change(each.id, lambda it: replace(it, state=LAPSED), night.operation)
        if stale:
            yield f"Let go of {plural(len(stale), 'old promise')} that never came up."
        if self._routines:
            yield from self._routines.sleep(night)

    def _keep_heard(self, heard: Sequence[Intention | hearing.Unclear], moment: Moment) -> Iterator[Bid]:
        for number, each in enumerate(heard):
            if not moment.may_keep:
                said = wording.PRIVATE
            elif hearing.points_back(each):
                said = wording.NO_MATTER
            elif isinstance(each, hearing.Unclear):
                said = wording.NO_TIME
                if each.schedule and self._routines:
                    try:
                        yield self._routines.heard(f"Remind the user: {each.task}", each.schedule, moment)
                        continue
                    except InvalidInput as error:
                        said = f"No routine was suggested: {error}."
            else:
                try:
                    scope = moment.scope if each.cue else scopes.GLOBAL
                    kept = keep(self.reach, replace(each, scope=scope), None, [moment.session])
                    said = f"{wording.was_set(kept)}. Cingulum will raise it; tell the user when."
                except InvalidInput as error:
                    said = f"No reminder was set: {error}."
            if not (isinstance(each, Intention) and each.is_inferred):
                yield Bid(f"heard {moment.number} {number}", said, hope=0.6, news=0.9)

    def _due(self, waiting: Sequence[Intention], now: datetime, notes: dict[str, float]) -> list[Intention]:
        quiet, mid_task = self.reach.desk.settings.intentions.quiet, _within(notes, "failing", tact.MID_TASK, now)
        return [each for each in waiting if tact.may_raise(each, now, quiet, mid_task=mid_task)]

    def _cued(self, waiting: Sequence[Intention], text: str, moment: Moment, *, is_action: bool) -> list[Intention]:
        """An occasion does not come back, so it waits neither for the morning nor for a pause."""
        vector = cache(lambda: moment.embed(text) if is_action else moment.vector)
        cued = [each for each in waiting if each.cue and not (each.is_inferred and moment.session in each.sources)]
        said = own.spoken(text) if cued and not is_action else text
        deeds = ((each, said if is_action else cues.without_talk(each.cue, said)) for each in cued)
        return [each for each, deed in deeds if deed and cues.fit(self.reach, each.cue, deed, vector()) >= cues.FIRES]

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
                if found.due == each.due
                and (found.held_by in ("", holder) or abs(page.write.now - found.at) > tact.HOLD)
            ]


def _within(notes: dict[str, float], name: str, span: timedelta, now: datetime) -> bool:
    return abs(now.timestamp() - notes.get(name, 0.0)) < span.total_seconds()


FACULTY = IntentionsFaculty
