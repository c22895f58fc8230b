"""What the brain has been asked again and again, and does not know."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, cast

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.display.text import day, short
from cingulum.mind.curiosity.wonder import ASKED, DISMISSED, MISSED, NAME, OPEN, Wonder, Wondered
from cingulum.mind.searches import Searches

GapState = Literal["open", "asked", "answered", "dismissed"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Gap:
    """`at` is its last change. `answer` is the id of the memory or turn that closed it, if one did."""

    id: str
    question: str
    misses: int
    state: GapState
    searched: bool
    at: datetime
    scope: str
    answer: str | None


def listed(gaps: Sequence[Gap]) -> str:
    def line(gap: Gap) -> str:
        state = f"answered by {short(gap.answer)}" if gap.answer else gap.state
        return f"{short(gap.id)} [{state}, missed {gap.misses} times, {day(gap.at)}] {gap.question}"

    return "\n".join(map(line, gaps)) or "There are no gaps."


class Gaps:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._wonder = reach.part(Wonder)

    def search(self, *, scope: str | None = None) -> Sequence[Gap]:
        """Search thoroughly for the answer to each open gap. Gives those that it closed."""
        closed = {each.id for each in self._wonder.gaps(self._settled(scope)) if self._wonder.look_into(each)}
        return [each for each in self.list(scope=scope, closed=True) if each.id in closed]

    def dismiss(self, id: str) -> str | None:
        """Never ask it, however often it misses. Gives the operation to undo, or None if it was closed already."""
        self._reach.require(NAME)
        operation = self._reach.desk.operation("dismiss")
        if self._wonder.ledger.get(id).state not in (OPEN, ASKED):
            return None
        self._wonder.ledger.change(id, lambda held: replace(held, state=DISMISSED), operation)
        return operation.id

    def list(self, *, scope: str | None = None, closed: bool = False) -> list[Gap]:
        """The open ones, most missed first. `closed` adds those that were answered or dismissed."""
        seen_from = self._settled(scope)
        self._wonder.read_latest()
        held = self._wonder.ledger.open(seen_from) if closed else self._wonder.gaps(seen_from)
        return [_gap(each) for each in sorted(held, key=lambda each: -each.misses) if each.state != MISSED]

    def _settled(self, scope: str | None) -> str:
        self._reach.require(NAME)
        self._reach.part(Searches).settle()
        return self._reach.desk.store.scope if scope is None else scopes.checked(scope, reading=True)


def _gap(entry: Wondered) -> Gap:
    return Gap(
        id=entry.id,
        question=entry.question,
        misses=entry.misses,
        state=cast(GapState, entry.state),
        searched=entry.searched,
        at=entry.at,
        scope=entry.scope,
        answer=entry.answer or None,
    )
