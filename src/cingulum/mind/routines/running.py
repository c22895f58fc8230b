"""Do the routines that are due, once across all processes, and hold what there is to tell."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.errors import Error, NotFound
from cingulum.intake.screening import gives_orders, screen
from cingulum.mind.intentions.tact import HOLD
from cingulum.mind.routines import wording
from cingulum.mind.routines.entries import PAUSED, Round, Routine
from cingulum.mind.skills.catalogue import Catalogue
from cingulum.mind.skills.skills import Skills
from cingulum.turn.practice.errors import signature

# A round from further ahead than this was made under a wrong clock, and must not silence the routine until then.
WRONG_CLOCK = timedelta(days=2)
TOLD_CHARACTERS = 240
UNFINISHED = "It was begun, and has not reported back."


class Running:
    def __init__(self, reach: Reach) -> None:
        self._reach, self._routines, self._rounds = reach, reach.ledger(Routine), reach.ledger(Round)
        self._next: dict[tuple[str, datetime, datetime, str], datetime] = {}

    def catch_up(self, now: datetime, scope: str = scopes.EVERY, *, runs: bool = True) -> None:
        """However many runs were missed, one is made up. Without `runs`, only those that are the agent's are taken."""
        for routine in [each for each in self._routines.open(scope) if each.is_live]:
            kept = next((each for each in self._rounds.open(scopes.EVERY) if each.key == routine.id), None)
            through = max(filter(None, [routine.started or routine.at, kept.through if kept else None]))
            if through - now > WRONG_CLOCK:
                if self._claim(routine, kept, now):
                    self._routines.change(routine.id, lambda it: replace(it, started=min(it.started or now, now)))
            elif (due := self._due(routine, through)) <= now:
                if self.lacks_skill(routine):
                    said = wording.orphaned(routine)
                    if self._claim(routine, kept, now, news=said, result=said, errand=False):
                        self._routines.change(routine.id, lambda it: replace(it, state=PAUSED))
                elif why_not := self.obstacle(routine):
                    said = wording.errand(routine, due, why_not)
                    self._claim(routine, kept, now, news=said, result=f"Left to the agent: {why_not}.", errand=True)
                elif runs and self._claim(routine, kept, now, result=UNFINISHED):
                    self._run(routine, now)

    def news(self, scope: str) -> Iterator[Round]:
        routines = {each.id: each for each in self._routines.open(scope)}
        for each in self._rounds.open(scopes.EVERY) if routines else ():
            if each.news and each.key in routines and (routines[each.key].is_live or not each.errand):
                yield each

    def hold(self, rounds: Sequence[Round], holder: str) -> list[Round]:
        """Those that no other process has told or is about to tell."""
        if not rounds:
            return []
        with self._rounds.writing() as page:
            return [
                page.put(replace(found, held_by=holder))
                for each in rounds
                for found in page.find(id=each.id)
                if found.news and (found.held_by in ("", holder) or abs(page.write.now - found.at) > HOLD)
            ]

    def told(self, id: str) -> None:
        """News that came since it was held has no holder, and stays."""
        self._rounds.change(id, lambda it: replace(it, news="", held_by="") if it.held_by else it)

    def _due(self, routine: Routine, through: datetime) -> datetime:
        key = routine.schedule, routine.started or routine.at, through, through.astimezone().strftime("%z%Z")
        if key not in self._next:
            self._next = {**dict(list(self._next.items())[-200:]), key: routine.runs(through, 1)[0]}
        return self._next[key]

    def _claim(self, routine: Routine, seen: Round | None, now: datetime, **changes: Any) -> bool:
        with self._rounds.writing() as page:
            kept = next(iter(page.find(key=routine.id)), Round(key=routine.id, sources=(routine.id,)))
            if kept.through != (seen and seen.through):
                return False
            page.put(replace(kept, through=now, held_by="", **changes))
        return True

    def lacks_skill(self, routine: Routine) -> bool:
        try:
            return self._reach.is_on("skills") and not self._reach.part(Catalogue).get(routine.skill)
        except Error as error:
            return isinstance(error, NotFound)

    def obstacle(self, routine: Routine) -> str:
        """Why the brain cannot run it itself, or nothing."""
        if self._reach.desk.served:
            return "a server runs no commands for its owners"
        try:
            with self._within(routine):
                skill = self._reach.part(Skills).get(routine.skill)
        except Error as error:
            return str(error)
        if not any(step.command for step in skill.steps):
            return "the skill has no commands"
        if skill.state == "benched":
            return "the skill is benched"
        if not skill.approved:
            return "no person has approved this version of the skill"
        # Whichever process is awake does the run, and its own folder may be any.
        return "" if routine.folder else "it has no folder to run in"

    def _within(self, routine: Routine) -> AbstractContextManager[None]:
        """Its skill is looked for from its own scope, whichever process is awake."""
        desk = self._reach.desk
        return desk.acting(desk.actor, routine.scope, desk.circle)

    def _run(self, routine: Routine, now: datetime) -> None:
        """The news comes unasked, so only the result, which is asked for, quotes the output."""
        shown = ""
        try:
            with self._within(routine):
                run = self._reach.part(Skills).run(routine.skill, routine.parameters, folder=routine.folder)
        except Error as error:
            outcome = f"it could not be run: {error}."
        else:
            ending = " ".join(run.output.split())[-TOLD_CHARACTERS:]
            shown = f' Its output ends: "{ending}"' if ending and not (screen(ending) or gives_orders(ending)) else ""
            cause = "" if run.worked else signature(run.output)
            outcome = f"it {'worked' if run.worked else 'failed'}. {run.summary}" + f' Its error: "{cause}"' * bool(
                cause
            )
        said = wording.ran(routine, now, outcome)
        with self._rounds.writing() as page:
            for kept in page.find(key=routine.id):
                page.put(replace(kept, result=said + shown, news=said, errand=False, held_by=""))
