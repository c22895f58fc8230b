"""Goals, reminders and routines."""

from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import partial
from typing import Any

from cingulum.brain import Brain
from cingulum.cognition.scopes import EVERY
from cingulum.errors import InvalidInput, NotFound
from cingulum.inside.undoable import Identified, Undoable
from cingulum.intake import gate
from cingulum.intake.screening import reveal
from cingulum.mind.goals.aims import Priority
from cingulum.mind.goals.wording import claim
from cingulum.mind.intentions.entries import RAISED, WAITING
from cingulum.mind.routines.entries import Routine
from cingulum.mind.routines.subject import NEEDS
from cingulum.web.routes import Action, Page
from cingulum.web.visit import Answer, Visit

MOST_SHOWN = 50
# A reminder that was raised stays in sight this long, to be ticked off or snoozed.
RAISED_SHOWN = timedelta(days=7)

Change = tuple[Callable[[str], Identified], str]


def show(visit: Visit, problem: str = "", typed: Mapping[str, str] | None = None) -> Answer:
    brain, past, skip = visit.brain, visit.get("show") == "past", visit.number("skip")
    off = set(brain.settings.off)
    lists: dict[str, list[Any] | None] = {
        "goals": None if "goals" in off else _goals(brain, past),
        "reminders": None if "intentions" in off else _reminders(brain, past),
        "routines": None if off.intersection(NEEDS) else _routines(brain, past),
    }
    shown = {name: each and each[skip : skip + MOST_SHOWN] for name, each in lists.items()}
    return visit.render(
        "plans.html",
        status=400 if problem else 200,
        problem=problem,
        typed=typed or {},
        past=past,
        reveal=reveal,
        claim=claim,
        more=skip + MOST_SHOWN if any(each and each[skip + MOST_SHOWN :] for each in lists.values()) else 0,
        reports={each.id: _report(brain, each) for each in shown["routines"] or ()},
        **shown,
    )


def _goals(brain: Brain, past: bool) -> list[Any]:
    goals = brain.goals.list(scope=EVERY, closed=past)
    return [each for each in goals if (each.state in ("done", "abandoned")) == past]


def _reminders(brain: Brain, past: bool) -> list[Any]:
    since = brain.clock() - RAISED_SHOWN
    found = [
        each
        for each in brain.intentions.list(scope=EVERY, closed=True)
        if (each.state == WAITING or (each.state == RAISED and each.at > since)) != past
    ]
    return sorted(found, key=lambda each: each.at, reverse=True) if past else found


def _routines(brain: Brain, past: bool) -> list[Any]:
    return [each for each in brain.routines.list(scope=EVERY, closed=past) if (each.state in each.CLOSED) == past]


def _report(brain: Brain, routine: Routine) -> dict[str, Any]:
    return {
        "next": routine.runs(brain.clock(), 1) if routine.is_live else [],
        "obstacle": brain.routines.obstacle(routine.id) if routine.is_live else "",
        "result": brain.routines.last_result(routine.id),
    }


def add_goal(visit: Visit) -> Answer:
    def add() -> Identified:
        return visit.brain.goals.add(
            visit.get("title"),
            steps=[line for line in visit.get("steps").splitlines() if line.strip()],
            priority=gate.choice(visit.get("priority", "normal"), Priority, "the priority"),
            due=visit.get("due").strip() or None,
            origin="person",
        )

    return _added(visit, add, "Goal set.")


def add_reminder(visit: Visit) -> Answer:
    def add() -> Identified:
        at, when = visit.get("at").strip() or None, visit.get("when").strip() or None
        return visit.brain.intentions.add(visit.get("text"), at=at, when=when, origin="person")

    return _added(visit, add, "Reminder set.")


def _added(visit: Visit, add: Callable[[], Identified], said: str) -> Answer:
    try:
        entry, operations = visit.part(Undoable).do(add)
    except InvalidInput as error:
        return show(visit, str(visit.told(error)), dict(visit.fields))
    return visit.done(said if operations else "You have that already.", to=f"/plans#{entry.id}", undo=operations)


def change_goal(visit: Visit) -> Answer:
    goals = visit.brain.goals

    def progress(id: str) -> Identified:
        if not visit.get("percent").strip() or (percent := visit.number("percent")) > 100:
            raise InvalidInput("progress is from 0 to 100 per cent")
        return goals.progress(id, percent / 100, origin="person")

    def agree(id: str) -> Identified:
        if (goal := goals.get(id)).claimed_as != "changed" or claim(goal) != visit.get("shown"):
            raise InvalidInput("that goal has changed since it was shown; read it again")
        return goals.change(id, due=goal.claimed_due or "", priority=goal.claimed_priority, origin="person")

    changes: dict[str, Change] = {
        "progress": (progress, "Progress noted."),
        "finish": (partial(goals.finish, origin="person"), "Marked as done."),
        "suspend": (partial(goals.suspend, origin="person"), "Suspended. It is not brought up until you resume it."),
        "agree": (agree, "Changed."),
        "resume": (goals.resume, "Resumed."),
        "abandon": (partial(goals.abandon, origin="person"), "Abandoned."),
    }
    return _changed(visit, changes)


def change_reminder(visit: Visit) -> Answer:
    reminders = visit.brain.intentions
    changes: dict[str, Change] = {
        "done": (partial(reminders.done, origin="person"), "Marked as done."),
        "snooze": (lambda id: reminders.snooze(id, visit.need("time"), origin="person"), "Snoozed."),
        "cancel": (partial(reminders.cancel, origin="person"), "Cancelled."),
    }
    return _changed(visit, changes)


def change_routine(visit: Visit) -> Answer:
    routines = visit.brain.routines

    def accept(id: str) -> Identified:
        if routines.get(id).at.isoformat() != visit.get("shown"):
            raise InvalidInput("that routine has changed since it was shown; read it again")
        # Whether a folder exists would tell a team's member about the server.
        folder = visit.get("folder").strip() if visit.visitor.local else ""
        return routines.accept(id, visit.get("schedule").strip() or None, folder=folder or None)

    changes: dict[str, Change] = {
        "accept": (accept, "Scheduled."),
        "decline": (routines.decline, "Declined. It is not suggested again."),
        "pause": (routines.pause, "Paused."),
        "resume": (routines.resume, "Resumed."),
        "remove": (routines.remove, "Removed. Its skill stays."),
    }
    return _changed(visit, changes)


def _changed(visit: Visit, changes: Mapping[str, Change]) -> Answer:
    if visit.param("change") not in changes:
        raise NotFound("there is no such page")
    change, said = changes[visit.param("change")]
    entry, operations = visit.part(Undoable).do(partial(change, visit.param("id")))
    return visit.done(said, to=f"{visit.here}#{entry.id}", undo=operations)


ROUTES: list[Page | Action] = [
    Page("/plans", show),
    Action("/plans/goals", add_goal),
    Action("/plans/reminders", add_reminder),
    Action("/plans/goals/{id}/{change}", change_goal),
    Action("/plans/reminders/{id}/{change}", change_reminder),
    Action("/plans/routines/{id}/{change}", change_routine),
]
