"""The steps of the intentions faculty that concern routines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from cingulum.attention.protocol import Moment, Sleep
from cingulum.attention.reach import Reach
from cingulum.cognition import schedules, scopes
from cingulum.cognition.faculty import Bid
from cingulum.errors import InvalidInput, NotFound
from cingulum.mind.routines import wording
from cingulum.mind.routines.entries import SUGGESTED, Round, Routine
from cingulum.mind.routines.running import Running
from cingulum.mind.routines.subject import NAME, Routines, habit_bar, propose
from cingulum.mind.skills.catalogue import Catalogue
from cingulum.store.rows import digest

MOST_TOLD = 2
# While this many wait for an answer, no more are suggested.
MOST_UNANSWERED = 3
# A habit that was seen in most of the same sessions as a known one is another side of it.
SAME_SESSIONS = 0.6
_NEWS, _SUGGESTS = "routine ", "suggests "
# A bare "yes" may answer something else, and "yes, but at ten" is not a yes to this.
_IT = r"(?:it|that|this|the routine)"
_YES = (
    rf"(?:(?:yes|yeah|yep|sure|ok|okay|please|go ahead and)[ ,.!]+)*(?:schedule {_IT}|make {_IT} a routine"
    r"|(?:set up|accept) (?:the|that) routine)[ ,]*(?:please|thanks)?(?:[.!]+(?:\s|$)|$)"
)
_NO = (
    rf"(?:(?:no|nope|nah|thanks|please)[ ,.!]+)*"
    rf"(?:(?:don['’]?t|do not) (?:schedule {_IT}|make {_IT} a routine)|no routine)\b"
)


class Driver:
    def __init__(self, reach: Reach) -> None:
        self._reach, self._ledger, self._rounds = reach, reach.ledger(Routine), reach.ledger(Round)
        self._running = reach.part(Running)

    def offer(self, moment: Moment, *, is_free: bool, is_quiet: bool) -> Iterator[Bid]:
        if asked := moment.notes(NAME).pop("asked", None):
            yield from self._take_answer(asked, moment)
        if not (routines := self._ledger.open(moment.scope)) or not is_free:
            return
        self._running.catch_up(moment.now, moment.scope, runs=False)
        # A routine's own hour was the user's choice, so its news does not wait for the morning.
        news = list(self._running.news(moment.scope))[:MOST_TOLD]
        for each in self._running.hold(news, digest(moment.session)[:8]):
            key = f"{_NEWS}{each.id} {digest(each.news)[:6]}"
            yield Bid(key, each.news, hope=0.9 if each.errand else 0.4, news=1.0, heading=wording.HEADING)
        told = {each.key for each in self._rounds.open(scopes.EVERY)}
        untold = [each for each in routines if each.state == SUGGESTED and each.key and each.id not in told]
        for routine in () if is_quiet or news else untold[:1]:
            yield self._suggestion(routine, hope=0.5)

    def heard(self, task: str, schedule: str, moment: Moment) -> Bid:
        """For "remind me every Monday to …". The reading is echoed before it is scheduled."""
        wanted = Routine(task=task, schedule=str(schedules.read(schedule)), reason="The user asked for it.")
        return self._suggestion(propose(self._reach, replace(wanted, sources=(moment.session,)), None), hope=0.9)

    def raised(self, bids: Sequence[Bid], moment: Moment) -> None:
        for bid in bids:
            id = bid.key.split()[1]
            if bid.key.startswith(_NEWS):
                self._running.told(id)
            elif bid.key.startswith(_SUGGESTS):
                moment.notes(NAME)["asked"] = id
                with self._rounds.writing() as page:
                    if not page.find(key=id):
                        page.put(Round(key=id, sources=(id,)))

    def beat(self, now: datetime, *, tells: bool) -> Iterator[str]:
        self._running.catch_up(now)
        done = [each for each in self._running.news(self._reach.desk.store.scope) if tells and not each.errand]
        for each in self._running.hold(done, digest(str(id(self)), str(now))[:8]):
            self._running.told(each.id)
            yield each.news

    def sleep(self, night: Sleep) -> Iterator[str]:
        """One suggestion a night at most."""
        from cingulum.mind.routines import habits

        known, bar = self._ledger.find(), habit_bar(self._reach)
        recent = [each for each in known if each.state == SUGGESTED and night.now - each.at < timedelta(weeks=4)]
        skills = {each.name: each for each in self._reach.part(Catalogue).held()}
        for habit, routine in () if len(recent) >= MOST_UNANSWERED else habits.noticed(self._reach, night):
            skill = skills.get(routine.skill)
            if routine.skill and not (skill and all(each.default is not None for each in skill.parameters)):
                continue
            if habit.regularity >= bar and not any(_covers(each, routine) for each in known):
                try:
                    routine = routine if night.dry_run else propose(self._reach, routine, night.operation)
                except InvalidInput:  # It failed screening.
                    continue
                yield f"Suggested a routine: {wording.what(routine)}, {routine.schedule}."
                return

    def _suggestion(self, routine: Routine, hope: float) -> Bid:
        said = wording.line(routine) if routine.approved else wording.suggestion(routine)
        return Bid(f"{_SUGGESTS}{routine.id}", said, hope=hope, news=0.6, heading=wording.HEADING)

    def _take_answer(self, id: str, moment: Moment) -> Iterator[Bid]:
        routines, said = self._reach.part(Routines), moment.message.strip().lower()
        act = routines.accept if re.match(_YES, said) else routines.decline if re.match(_NO, said) else None
        if act:
            try:
                told = f"As the user has just said: {wording.echoed(act(id), moment.now)}"
            except (InvalidInput, NotFound) as error:
                told = f"The routine was not changed: {error}."
            yield Bid(f"answered {id}", told, hope=0.9, news=1.0, heading=wording.HEADING)


def _covers(known: Routine, found: Routine) -> bool:
    from cingulum.mind.routines.habits import is_same_request

    shared = len(set(known.sources) & set(found.sources))
    is_other_side = shared >= SAME_SESSIONS * (len(known.sources) or 1) or (
        bool(known.key) and (known.scope, known.schedule) == (found.scope, found.schedule)
    )
    is_same = known.key == found.key or (found.skill and found.skill == known.skill)
    return bool(is_same or is_other_side or (found.task and known.task and is_same_request(found.task, known.task)))
