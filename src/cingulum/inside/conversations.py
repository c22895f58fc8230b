"""The shelf by date, and one conversation a page at a time."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import Row

from cingulum.attention.reach import Reach
from cingulum.errors import NotFound
from cingulum.inside.names import TITLE_CHARACTERS, clipped
from cingulum.records import Memory, Session, StoredTurn
from cingulum.store import browsing
from cingulum.store.rows import to_memory, to_turn

SESSIONS_A_PAGE, TURNS_A_PAGE = 30, 40
# A page that opens at a turn starts a little earlier, so that the turn has its context.
LEAD_IN_TURNS = 3
OPENING_TURNS = 8
MOST_CHOICES, MOST_DRAWN = 200, 500

# A session's place in the list: when it ended, and its serial.
Key = tuple[datetime, int]


class Listing(NamedTuple):
    sessions: list[Session]
    next: Key | None


@dataclass(frozen=True, kw_only=True)
class Stretch:
    """`earlier` and `later` are the positions at which the neighbouring pages start."""

    turns: list[StoredTurn]
    earlier: int | None
    later: int | None


class Conversations:
    """A session that has no title is given its opening words."""

    def __init__(self, reach: Reach) -> None:
        self._desk = reach.desk

    def listed(self, before: Key | None, *, forgotten: bool, **equal: str) -> Listing:
        """Newest first, by `scope` and `source`."""
        rows = browsing.page(self._desk.store, SESSIONS_A_PAGE + 1, before, state=_state(forgotten), **equal)
        shown = rows[:SESSIONS_A_PAGE]
        following = (shown[-1].ended_at, shown[-1].serial) if rows[SESSIONS_A_PAGE:] else None
        return Listing(list(map(self._session, shown)), following)

    def choices(self, name: Literal["scope", "source"], *, forgotten: bool) -> list[str]:
        return browsing.choices(self._desk.store, name, _state(forgotten), MOST_CHOICES)

    def get(self, id: str) -> tuple[Session, bool]:
        """With whether all of it is forgotten."""
        row = self._desk.named(id, "session").row
        if row.state == "withdrawn":
            raise NotFound("that conversation is gone: the import that added it was undone")
        return self._session(row), row.state == "forgotten"

    def turn(self, id: str) -> StoredTurn:
        return to_turn(self._desk.named(id, "turn").row)

    def stretch(self, session: str, start: int | StoredTurn, *, forgotten: bool) -> Stretch:
        """From a position, or from just before a turn, which is there even if it is forgotten."""

        def back(position: int, count: int) -> int | None:
            rows = browsing.stretch(self._desk.store, session, position, count, forgotten=forgotten, backwards=True)
            return rows[-1].position if rows else None

        if isinstance(start, int):
            first, opened = start, []
        else:
            lead_in = back(start.position, LEAD_IN_TURNS)
            first, opened = start.position if lead_in is None else lead_in, [start]
        rows = browsing.stretch(self._desk.store, session, first, TURNS_A_PAGE + 1, forgotten=forgotten)
        turns = {turn.position: turn for turn in (*map(to_turn, rows[:TURNS_A_PAGE]), *opened)}
        return Stretch(
            turns=[turns[position] for position in sorted(turns)],
            earlier=back(first, TURNS_A_PAGE),
            later=rows[-1].position if rows[TURNS_A_PAGE:] else None,
        )

    def drawn(self, session: str) -> list[Memory]:
        return list(map(to_memory, browsing.drawn_from(self._desk.store, session, MOST_DRAWN)))

    def forgetting(self, session: str) -> str | None:
        """The operation whose undoing brings a forgotten session back."""
        return browsing.forgetting(self._desk.store, session)

    def _session(self, row: Row[Any]) -> Session:
        title = row.title or browsing.opening(
            self._desk.store, row.id, 4 * TITLE_CHARACTERS, OPENING_TURNS, forgotten=row.state == "forgotten"
        )
        return Session(
            id=row.id,
            title=clipped(title),
            scope=row.scope,
            source=row.source,
            started_at=row.started_at,
            ended_at=row.ended_at,
            turns=row.turns,
        )


def _state(forgotten: bool) -> str:
    return "forgotten" if forgotten else "current"
