"""In sleep: learn from the sessions that were imported or recorded, and drop what has faded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile
from typing import TypeVar

from cingulum.attention.protocol import Sleep
from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.cognition.actions import action_of
from cingulum.intake.capture import Capture
from cingulum.intake.ledger import Entry, Ledger, Page
from cingulum.mind.world_model.habits import HALF_LIFE, Habit
from cingulum.mind.world_model.learning import Lesson, Seen
from cingulum.mind.world_model.trail import Trail
from cingulum.records import Evidence, StoredTurn
from cingulum.store import experience, shelf
from cingulum.store.rows import batches
from cingulum.turn import moments

E = TypeVar("E", bound=Entry)

# About a tenth of a second of writing.
TURNS_AT_ONCE = 60
# Calls made together are answered within this many turns.
LOOK_BACK = 20
MOST_HABITS, MOST_TRAILS = 4000, 2000
# By then less than a hundredth of the evidence is left.
KEPT_FOR = 7 * HALF_LIFE


@dataclass(frozen=True, kw_only=True)
class Bookmark(Entry):
    """The last turn that was read. Its id survives an export, and its ordinal an erasure."""

    KIND = "world_bookmark"

    ordinal: int = 0
    turn: str = ""


def steps_in(turns: Sequence[StoredTurn], first: int = 0) -> Iterator[Seen]:
    """Those whose result came at the position `first` or later."""
    waiting: list[tuple[str, str]] = []
    for turn in turns:
        waiting += [(call.id, action_of(call.name, call.input)) for call in turn.tool_calls]
        for result in turn.tool_results:
            if call := next((each for each in waiting if each[0] in (result.call, "")), None):
                waiting.remove(call)
                if turn.position >= first:
                    evidence = Evidence(call[1], result.output, result.ok)
                    yield from (Seen(step, turn.at) for step in moments.steps([evidence]))


def catch_up(reach: Reach, night: Sleep) -> tuple[int, bool]:
    """The number of commands learned, or in a dry run of turns to read, and whether some are left."""
    store, marks = reach.desk.store.seen_from(scopes.EVERY), reach.ledger(Bookmark)
    mark, count = next(iter(marks.find(key="world_model")), Bookmark(key="world_model")), 0
    mark = replace(mark, ordinal=experience.ordinal_of(store, mark.turn) or mark.ordinal)
    while page := experience.with_tools(store, mark.ordinal, TURNS_AT_ONCE):
        if night.dry_run:
            return len(page), False
        mark = replace(mark, ordinal=page[-1].ordinal, turn=page[-1].id)
        found = {}
        for session, scope in dict.fromkeys((row.session, row.scope) for row in page):
            own = [row.position for row in page if (row.session, row.scope) == (session, scope)]
            if Capture(reach.desk).allows(session, scope):
                turns = shelf.read(store, session, max(0, own[0] - LOOK_BACK), page=TURNS_AT_ONCE)
                stretch = list(takewhile(lambda turn: turn.position <= own[-1], turns))  # noqa: B023
                found[session, scope] = list(steps_in(stretch, own[0]))
        with reach.ledger(Habit).writing() as habits:
            for (session, scope), steps in found.items():
                steps = [each._replace(at=min(each.at, night.now)) for each in steps]
                count += Lesson(habits, reach.ledger(Trail), session, scope).learn(steps, "shelf")
            mark = Page(marks, habits.write, undoable=False).put(mark)
        if night.left() <= 0:
            return count, len(page) == TURNS_AT_ONCE
    return count, False


def prune(reach: Reach, now: datetime) -> None:
    _keep(reach.ledger(Habit), MOST_HABITS, now)
    _keep(reach.ledger(Trail), MOST_TRAILS, now)


def _keep(ledger: Ledger[E], most: int, now: datetime) -> None:
    newest = ledger.find()[::-1]
    for some in batches([each for place, each in enumerate(newest) if place >= most or now - each.at > KEPT_FOR]):
        with ledger.writing() as page:
            for each in some:
                page.drop(each)
