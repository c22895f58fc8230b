"""The rules by which goals change, each within one transaction."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Any

from cingulum.attention.reach import Reach
from cingulum.errors import InvalidInput, NotFound
from cingulum.intake.ledger import Page
from cingulum.mind.drives.gauges import Gauge
from cingulum.mind.goals.aims import FIRST_COMMITMENT, RENEWAL, Aim, Claim, Goal, Priority, shown
from cingulum.mind.mood.feelings import Feelings
from cingulum.store.write import Operation

MOST_LEVELS = 5
MOST_STEPS = 100


class Change:
    """A step's `key` is its parent's id, which makes a goal's steps quick to find. `felt` is what moves the mood."""

    def __init__(self, page: Page[Aim]) -> None:
        self.page = page
        self.now = page.write.now
        self.felt: set[str] = set()

    def get(self, id: str) -> Aim:
        for aim in self.page.find(id=id):
            return aim
        raise NotFound(f"no goal has the id {id!r}")

    def steps(self, aim: Aim) -> list[Aim]:
        return self.page.find(key=aim.id)

    def above(self, aim: Aim) -> list[Aim]:
        line = [aim]
        while line[-1].parent and len(line) <= MOST_LEVELS and (found := self.page.find(id=line[-1].parent)):
            line += found
        return line[1:]

    def add(self, aim: Aim) -> Aim:
        aim = replace(aim, state="active", set_at=self.now, touched_at=self.now)
        if aim.parent:
            parent = self.get(aim.parent)
            place = len(self.steps(parent))
            if not parent.is_open:
                raise InvalidInput(f"that goal is {parent.state}; resume it before adding a step")
            if place >= MOST_STEPS or len(self.above(aim)) >= MOST_LEVELS:
                raise InvalidInput(f"a goal can have {MOST_STEPS} steps, and {MOST_LEVELS} levels")
            aim = replace(aim, key=parent.id, scope=parent.scope, place=place, sources=(*aim.sources, parent.id))
            self.touch(parent, claimed_at=None)
        return self.page.put(replace(aim, commitment=FIRST_COMMITMENT[aim.origin]))

    def restate(self, known: Aim, said: Aim, session: str = "") -> Aim:
        """Bring an open goal up to date with what was `said` of it anew."""
        # An agent's words do not go out under a person's name.
        note = said.note if said.note and (said.approved or not known.approved) else known.note
        aim = self.touch(
            known, state="active", note=note, drive=said.drive or known.drive, approved=said.approved or known.approved
        )
        if said.due or said.priority != "normal":
            priority = known.priority if said.priority == "normal" else said.priority
            self.revise(aim, said.due or known.due, priority, is_sure=said.approved, session=session)
        return aim

    def touch(self, aim: Aim, **changes: Any) -> Aim:
        """Work on a step is work on every goal above it."""
        for each in self.above(aim):
            self._renew(each)
        return self._renew(aim, **changes)

    def finish(self, aim: Aim, *, is_sure: bool, session: str = "") -> None:
        if self._only_claims(aim, "done", is_sure, session):
            return
        self._close(aim, "done")
        self.felt.add("step done" if aim.parent else "need met" if aim.proposed else "goal done")
        self._roll_up(aim, is_sure, session)

    def abandon(self, aim: Aim, *, is_sure: bool, session: str = "") -> None:
        if self._only_claims(aim, "abandoned", is_sure, session):
            return
        self._close(aim, "abandoned")
        if not (aim.parent or aim.proposed):
            self.felt.add("goal abandoned")
        self._roll_up(aim, is_sure, "")

    def suspend(self, aim: Aim, *, is_sure: bool, session: str = "") -> None:
        if aim.state == "suspended" or self._only_claims(aim, "suspended", is_sure, session):
            return
        self.page.put(replace(_settled(aim, "suspended"), state="suspended", commitment=aim.committed(self.now)))

    def revise(self, aim: Aim, due: datetime | None, priority: Priority, *, is_sure: bool, session: str = "") -> None:
        is_new, wanted = (due, priority) != (aim.due, aim.priority), {"claimed_due": due, "claimed_priority": priority}
        if is_new and self._only_claims(aim, "changed", is_sure, session, **wanted):
            return
        self.touch(_settled(aim, "changed"), due=due, priority=priority, is_mourned=aim.is_mourned and due == aim.due)

    def grant(self, aim: Aim) -> None:
        """The user agrees to what an agent has claimed."""
        if aim.claim == "changed":
            self.revise(aim, aim.claimed_due, aim.claimed_priority, is_sure=True)
        elif aim.claim:
            {"done": self.finish, "abandoned": self.abandon, "suspended": self.suspend}[aim.claim](aim, is_sure=True)

    def resume(self, aim: Aim) -> None:
        for each in (*reversed(self.above(aim)), aim):
            self._renew(each, state="active", claimed_at=None, progress=each.progress % 1, closed_with="")
        self._reopen_steps(aim)

    def _only_claims(self, aim: Aim, claim: Claim, is_sure: bool, session: str, **details: Any) -> bool:
        """Unless it `is_sure`, it is an agent's word, which settles steps and its own goals, and only claims others."""
        if is_held := not (is_sure or aim.parent or aim.origin == "agent"):
            self.touch(aim, claimed_at=self.now, claimed_in=session, claimed_as=claim, **details)
        return is_held

    def _renew(self, aim: Aim, **changes: Any) -> Aim:
        left = aim.committed(self.now)
        # Many changes in one day are one return to it.
        gain = RENEWAL * min(1.0, aim.idle_days(self.now)) * (1 - left)
        return self.page.put(replace(aim, commitment=left + gain, touched_at=self.now, **changes))

    def _close(self, aim: Aim, state: str, closed_with: str = "") -> None:
        self.page.put(replace(aim, state=state, closed_with=closed_with))
        for step in self.steps(aim):
            if step.is_open:
                self._close(step, state, aim.id)

    def _reopen_steps(self, aim: Aim) -> None:
        for step in self.steps(aim):
            if step.closed_with == aim.id:
                self._reopen_steps(self.page.put(replace(step, state="active", closed_with="")))

    def _roll_up(self, step: Aim, is_sure: bool, session: str) -> None:
        for parent in self.above(step)[:1]:
            states = {each.state for each in self.steps(parent)}
            if parent.is_open and states - {"abandoned"} == {"done"}:
                self.finish(parent, is_sure=is_sure, session=session)
            else:
                self.touch(parent)


def _settled(aim: Aim, claim: Claim) -> Aim:
    return replace(aim, claimed_at=None) if aim.claim == claim else aim


class Stack:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self.ledger = reach.ledger(Aim)

    @contextmanager
    def changing(self, operation: Operation | None, now: datetime | None = None) -> Iterator[Change]:
        with self.ledger.writing(operation, now) as page:
            yield (change := Change(page))
        for event in change.felt - ({"step done"} if "goal done" in change.felt else set()):
            self._reach.part(Feelings).stir(event)

    def pressures(self) -> dict[str, float]:
        is_on = self._reach.is_on("drives")
        return {each.key: each.pressure for each in self._reach.ledger(Gauge).open("")} if is_on else {}

    def shown(self, aim: Aim) -> Goal:
        steps, level = defaultdict[str, list[Aim]](list), [aim]
        for _ in range(MOST_LEVELS):
            level = [step for each in level for step in self.ledger.find(key=each.id)]
            for step in level:
                steps[step.parent].append(step)
        return shown(aim, steps, self._reach.desk.clock(), self.pressures())
