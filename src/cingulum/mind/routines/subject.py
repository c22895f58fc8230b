"""`brain.routines`."""

import builtins
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from cingulum.attention.reach import Reach
from cingulum.cognition import schedules, scopes
from cingulum.errors import InvalidInput, NotFound
from cingulum.intake import gate
from cingulum.intake.screening import gives_orders, screen
from cingulum.mind.intentions.cues import telling
from cingulum.mind.intentions.leaning import Leaning
from cingulum.mind.intentions.subject import MAX_CHARACTERS
from cingulum.mind.routines.entries import DECLINED, PAUSED, REMOVED, SCHEDULED, SUGGESTED, Round, Routine
from cingulum.mind.routines.running import Running
from cingulum.mind.skills import running
from cingulum.mind.skills.catalogue import Catalogue
from cingulum.mind.skills.records import SkillStep
from cingulum.mind.skills.skills import Skills
from cingulum.store.rows import digest
from cingulum.store.write import Operation

NAME = "routines"
NEEDS = ("intentions", "skills")
# A habit must be this regular to be suggested: from the first, were every suggestion accepted, to the second.
LOWEST_BAR, HIGHEST_BAR = 0.4, 1.0
NAME_WORDS = 4

Folder = str | os.PathLike[str]


class Routines:
    """`schedule`, `accept` and `resume` are a person's yes. Give a model only `suggest`."""

    def __init__(self, reach: Reach) -> None:
        self._reach, self._desk, self._ledger = reach, reach.desk, reach.ledger(Routine)
        self._leaning = Leaning(reach, NAME)

    def schedule(
        self, skill: str, schedule: str, parameters: Mapping[str, str] | None = None, *, folder: Folder | None = None
    ) -> Routine:
        """Have a skill run, in `folder`, on a schedule in plain words such as "weekdays at 9"."""
        folder = Path.cwd() if folder is None else folder
        routine = self._checked(Routine(skill=gate.name(skill, "the skill")), schedule, parameters, folder)
        return self._start(routine, self._desk.operation("schedule"))

    def suggest(self, what: str, schedule: str, parameters: Mapping[str, str] | None = None) -> Routine:
        """Propose a skill by its name, or a task in words. Nothing runs until a person accepts it."""
        what = " ".join(gate.text(what, "the routine").split())
        try:
            routine = Routine(skill=self._skills().get(gate.name(what, "the routine")).name)
        except NotFound:
            routine = Routine(task=what)
        routine = self._checked(replace(routine, reason="An agent proposed it."), schedule, parameters, None)
        return propose(self._reach, routine, self._desk.operation("suggest"))

    def accept(self, id: str, schedule: str | None = None, *, folder: Folder | None = None) -> Routine:
        """Schedule a suggestion, or change a routine's schedule or folder. One with no skill gets a cold one."""
        found = self.get(id)
        routine, operation = (
            self._checked(found, schedule or found.schedule, found.parameters, folder),
            self._desk.operation("schedule"),
        )
        self._skip_to_now(routine.id)
        routine = self._start(replace(routine, skill=routine.skill or self._written(routine, operation)), operation)
        if not found.approved:
            self._leaning.learn(welcome=True)
        return routine

    def decline(self, id: str) -> Routine:
        """That habit is not suggested again."""
        routine = self._moved(id, "decline", (SUGGESTED,), state=DECLINED)
        self._leaning.learn(welcome=False)
        return routine

    def pause(self, id: str) -> Routine:
        return self._moved(id, "pause", (SCHEDULED, PAUSED), state=PAUSED)

    def resume(self, id: str) -> Routine:
        """What fell due during the pause is not made up."""
        if self.get(id).state == PAUSED:
            if self._reach.part(Running).lacks_skill(self.get(id)):
                raise InvalidInput("its skill is gone; install that again, or remove the routine")
            self._skip_to_now(self.get(id).id)
        return self._moved(id, "resume", (SCHEDULED, PAUSED), state=SCHEDULED)

    def remove(self, id: str) -> Routine:
        """Its skill stays."""
        return self._moved(id, "remove", (SUGGESTED, SCHEDULED, PAUSED), state=REMOVED)

    def get(self, id: str) -> Routine:
        return self._ledger.get(id)

    def list(self, *, closed: bool = False, scope: str | None = None) -> builtins.list[Routine]:
        """`closed` adds those that were declined or removed."""
        seen_from = self._desk.store.scope if scope is None else scopes.checked(scope, reading=True)
        return self._ledger.find(seen_from) if closed else self._ledger.open(seen_from)

    def last_result(self, id: str) -> str:
        """What came of the last time that it fell due, or nothing."""
        return "".join(each.result for each in self._reach.ledger(Round).find(key=self.get(id).id)[-1:])

    def obstacle(self, id: str) -> str:
        """Why it would be left to the agent instead of being run, or nothing."""
        return self._reach.part(Running).obstacle(self.get(id))

    def _skills(self) -> Skills:
        for each in NEEDS:
            self._reach.require(each)
        return self._reach.part(Skills)

    def _checked(
        self, routine: Routine, schedule: str, given: Mapping[str, str] | None, folder: Folder | None
    ) -> Routine:
        skills, reading = self._skills(), str(schedules.read(gate.text(schedule, "the schedule")))
        if not isinstance(given or {}, Mapping) or (given and not routine.skill):
            raise InvalidInput("parameters are names with values, and only a skill takes them")
        if routine.skill and not routine.id:
            skill = skills.get(routine.skill)
            running.values(skill, given or {})
            routine = replace(routine, skill=skill.name)
        if folder is not None and not gate.path(folder, "the folder").is_dir():
            raise InvalidInput(f"{folder} is not a folder")
        return replace(
            routine,
            schedule=reading,
            started=routine.started if reading == routine.schedule else None,
            parameters=dict(given or {}),
            scope=routine.scope if routine.id else self._desk.store.scope,
            folder=routine.folder if folder is None else str(gate.path(folder, "the folder")),
        )

    def _start(self, routine: Routine, operation: Operation) -> Routine:
        with self._ledger.writing(operation) as page:
            twin = next(
                (each for each in page.find(state=SCHEDULED) if each.approved and _is_twin(each, routine)), None
            )
            if twin and not routine.id:
                return twin
            if twin and twin.id != routine.id:
                raise InvalidInput("the same routine is scheduled already")
            return page.put(replace(routine, state=SCHEDULED, approved=True, started=routine.started or page.write.now))

    def _moved(self, id: str, action: str, among: tuple[str, ...], **changes: Any) -> Routine:
        def moved(routine: Routine) -> Routine:
            state = routine.state if routine.approved or routine.state in routine.CLOSED else SUGGESTED
            if state not in among:
                raise InvalidInput(f"cannot {action} a routine that is {state}")
            return replace(routine, **changes)

        return self._ledger.change(id, moved, self._desk.operation(action))

    def _skip_to_now(self, id: str) -> None:
        with self._reach.ledger(Round).writing() as page:
            kept = next(iter(page.find(key=id)), Round(key=id, sources=(id,)))
            page.put(replace(kept, through=page.write.now))

    def _written(self, routine: Routine, operation: Operation) -> str:
        words = routine.task or f"Run `{routine.command}`"
        stem = "-".join(
            re.findall(r"[a-z\d]+", " ".join(telling(routine.task or routine.command)).lower())[:NAME_WORDS]
        )
        catalogue = self._reach.part(Catalogue)
        # To write under a name that is taken would patch that skill.
        is_taken = not stem or any(each.name == stem[:50] for each in catalogue.all())
        skill = catalogue.write(
            f"{stem[:50] or 'routine'}-{digest(words)[:4]}" if is_taken else stem[:50].strip("-"),
            f"{'A job' if gives_orders(words) else words}, as the user does {routine.schedule}.",
            steps=[SkillStep(words, routine.command)],
            check=SkillStep("The command ends without an error." if routine.command else "The user has the result."),
            preconditions=[f"Its routine is due: {routine.schedule}."],
            parameters=(),
            notes="",
            scope=routine.scope,
            sources=routine.sources,
            operation=operation,
        )
        return skill.name


def habit_bar(reach: Reach) -> float:
    """How regular a habit must be to be suggested, up to 1. Declining raises it, and accepting lowers it."""
    return HIGHEST_BAR - (HIGHEST_BAR - LOWEST_BAR) * Leaning(reach, NAME).level()


def propose(reach: Reach, routine: Routine, operation: Operation | None) -> Routine:
    """Store a suggestion, unless the same is there."""
    words = " ".join([routine.skill, routine.task, routine.command, *routine.parameters.values()]).strip()
    if not 0 < len(words) <= MAX_CHARACTERS:
        raise InvalidInput(f"a routine must say what to do, in at most {MAX_CHARACTERS} characters")
    if reasons := screen(words):
        raise InvalidInput(f"the routine was not kept, as it {reasons[0]}")
    with reach.ledger(Routine).writing(operation) as page:
        twins = [
            each for each in page.find(scope=routine.scope) if each.state not in each.CLOSED and _is_twin(each, routine)
        ]
        return twins[0] if twins else page.put(replace(routine, state=SUGGESTED, approved=False))


def _is_twin(one: Routine, other: Routine) -> bool:
    is_same = (
        one.skill == other.skill
        if one.skill and other.skill
        else (one.task, one.command) == (other.task, other.command)
    )
    return is_same and all(
        getattr(one, name) == getattr(other, name) for name in ("parameters", "schedule", "scope", "folder")
    )
