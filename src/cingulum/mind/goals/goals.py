"""`brain.goals`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.errors import InvalidInput
from cingulum.intake import gate, remember
from cingulum.intake.gate import Who
from cingulum.intake.screening import screen
from cingulum.mind.drives.gauges import Drive
from cingulum.mind.goals import deadlines
from cingulum.mind.goals.aims import Aim, Goal, Priority, stacked
from cingulum.mind.goals.stack import Change, Stack
from cingulum.records import MAX_TITLE_CHARACTERS


class Goals:
    """What is being worked towards. Each change is one operation, which `brain.undo()` takes back.

    `origin="person"` speaks for the person. Do not let an agent choose it.
    """

    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._stack = reach.part(Stack)

    def add(
        self,
        title: str,
        *,
        note: str = "",
        steps: Sequence[str] = (),
        parent: str | None = None,
        priority: Priority = "normal",
        due: datetime | str | None = None,
        drive: Drive | None = None,
        scope: str | None = None,
        origin: Who = "agent",
        session: str | None = None,
    ) -> Goal:
        """Set a goal, or with `parent` a step of one. An open goal of the same title gets a `change` instead.

        `due` may be in words. A goal that serves a `drive` rises with that need.
        """
        self._reach.require("goals")
        desk, by_person = self._reach.desk, gate.is_person(origin)
        if not isinstance(steps, list | tuple):
            raise InvalidInput("the steps must be a list of texts")
        aim = Aim(
            title=_line(title, "the goal"),
            note=_line(note, "the note") if note else "",
            parent="" if parent is None else self._stack.ledger.get(parent).id,
            priority=gate.choice(priority, Priority, "the priority"),
            due=None if due is None else deadlines.moment(due, desk.clock()),
            drive="" if drive is None else gate.choice(drive, Drive, "the drive"),
            scope=desk.store.scope if scope is None else remember.scope_to_write(scope),
            approved=by_person,
        )
        titles = {line.casefold(): line for each in steps if (line := _line(each, "a step"))}
        with self._stack.changing(desk.operation("set goal")) as change:
            aim = _added(change, aim, _session(session))
            for known in change.steps(aim):
                titles.pop(known.title.casefold(), None)
            for each in titles.values():
                change.add(Aim(title=each, parent=aim.id, approved=by_person))
        return self.get(aim.id)

    def get(self, id: str) -> Goal:
        self._reach.require("goals")
        return self._stack.shown(self._stack.ledger.get(id))

    def list(self, *, scope: str | None = None, closed: bool = False) -> Sequence[Goal]:
        """The stack from the top, each goal with its steps. `closed` adds those that are done or abandoned."""
        self._reach.require("goals")
        desk, stack = self._reach.desk, self._stack
        seen = desk.store.scope if scope is None else scopes.checked(scope, reading=True)
        aims = [each for each in (stack.ledger.find(seen) if closed else stack.ledger.open(seen)) if not each.parent]
        return list(map(stack.shown, stacked(aims, desk.clock(), stack.pressures())))

    def change(
        self,
        id: str,
        *,
        priority: Priority | None = None,
        due: datetime | str | None = None,
        origin: Who = "agent",
        session: str | None = None,
    ) -> Goal:
        """A `due` of "" takes the date away. An agent's change is held for the user as `abandon` is."""
        by_person, named = gate.is_person(origin), _session(session)
        with self._changing("change goal", id) as (change, aim):
            rank = aim.priority if priority is None else gate.choice(priority, Priority, "the priority")
            date = aim.due if due is None else None if due == "" else deadlines.moment(due, change.now)
            change.revise(aim, date, rank, is_sure=by_person, session=named)
        return self.get(aim.id)

    def progress(self, id: str, share: float, *, origin: Who = "agent", session: str | None = None) -> Goal:
        """Say how much is done, from 0 to 1. At 1, it is as `finish`."""
        if isinstance(share, bool) or not isinstance(share, int | float) or not 0 <= share <= 1:
            raise InvalidInput(f"progress is a share from 0 to 1, not {share!r}")
        if share == 1:
            return self.finish(id, origin=origin, session=session)
        with self._changing("report progress", id) as (change, aim):
            change.touch(aim, progress=float(share), claimed_at=None)
        return self.get(aim.id)

    def finish(self, id: str, *, origin: Who = "agent", session: str | None = None) -> Goal:
        """Close a goal, or a step: the last step closes its goal.

        An agent closes only steps and agents' goals. Any other is left open and `claimed`, until the user says so or
        a check passes in the `session`.
        """
        by_person, named = gate.is_person(origin), _session(session)
        with self._changing("finish goal", id) as (change, aim):
            change.finish(aim, is_sure=by_person, session=named)
        return self.get(aim.id)

    def abandon(self, id: str, *, origin: Who = "agent", session: str | None = None) -> Goal:
        """As with `finish`, an agent only claims a goal that is not an agent's. A yes in the `session` confirms it."""
        by_person, named = gate.is_person(origin), _session(session)
        with self._changing("abandon goal", id) as (change, aim):
            change.abandon(aim, is_sure=by_person, session=named)
        return self.get(aim.id)

    def suspend(self, id: str, *, origin: Who = "agent", session: str | None = None) -> Goal:
        """It is no longer brought up, and does not sink. An agent's word is held for the user as in `abandon`."""
        by_person, named = gate.is_person(origin), _session(session)
        with self._changing("suspend goal", id) as (change, aim):
            change.suspend(aim, is_sure=by_person, session=named)
        return self.get(aim.id)

    def resume(self, id: str) -> Goal:
        """Take up one that is suspended, sunk, claimed or closed."""
        with self._changing("resume goal", id, closed_too=True) as (change, aim):
            change.resume(aim)
        return self.get(aim.id)

    @contextmanager
    def _changing(self, action: str, id: str, *, closed_too: bool = False) -> Iterator[tuple[Change, Aim]]:
        self._reach.require("goals")
        whole = self._stack.ledger.get(id).id
        with self._stack.changing(self._reach.desk.operation(action)) as change:
            if not ((aim := change.get(whole)).is_open or closed_too):
                raise InvalidInput(f"goal {id} is {aim.state} already; resume it first")
            yield change, aim


def _line(value: object, what: str) -> str:
    if not (line := " ".join(gate.text(value, what).split())):
        raise InvalidInput(f"{what} is empty")
    if len(line) > MAX_TITLE_CHARACTERS:
        raise InvalidInput(f"{what} can have {MAX_TITLE_CHARACTERS} characters, and this one has {len(line)}")
    if reasons := screen(line):
        raise InvalidInput(f"{what} was refused because it {reasons[0]}")
    return gate.Gate().clean(line, what)


def _session(given: str | None) -> str:
    return "" if given is None else gate.name(given, "a session's id")


def _added(change: Change, aim: Aim, session: str) -> Aim:
    for twin in change.page.find(key=aim.parent, **({} if aim.parent else {"scope": aim.scope})):
        if twin.is_open and twin.title.casefold() == aim.title.casefold():
            return change.restate(twin, aim, session)
    return change.add(aim)
