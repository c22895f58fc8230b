"""What a session is told at its start: who it is, what is always known, and where things stood."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice

import numpy as np

from cingulum.cognition.faculty import Bid, Past
from cingulum.display import text
from cingulum.errors import ModelUnavailable
from cingulum.files.core import Core
from cingulum.index.rows import Life, Role, scope_code
from cingulum.intake.capture import Capture
from cingulum.intake.desk import Desk
from cingulum.intake.screening import screen
from cingulum.recall.pack import CHARACTERS_A_TOKEN, tokens
from cingulum.records import StoredTurn
from cingulum.store import due, feed, shelf
from cingulum.store.rows import digest
from cingulum.turn.leads import LOOK_FIRST
from cingulum.turn.session import Session, Sessions

INTRODUCTION = f"These notes come from Cingulum, the user's memory across conversations. {LOOK_FIRST}"
OPENING_TURNS, ENDING_TURNS = 8, 30
# The session itself, and the two before it, and one to spare for a session of small talk.
SESSIONS_READ = 4


def core_news(desk: Desk, core: Core, session: Session) -> str:
    """The person's own files and pins that the session has not seen as they are now, within their own budget."""
    pinned = due.pinned(desk.store.seen_from(session.scope))
    parts = {
        "identity.md": core.identity(),
        **{f"core/{name}.md": words for name, words in core.documents().items()},
        "pinned memories": "\n".join(
            f"{text.short(each.id)} [solid, {text.day(each.at)}] {each.text}".replace("\n", "\n  ") for each in pinned
        ),
    }
    stamps = {name: digest(words) for name, words in parts.items() if words}
    changed = " (changed)" * session.opened
    news = [f"The user's {name}{changed}:\n{parts[name]}" for name in stamps if stamps[name] != session.core.get(name)]
    news += [f"The user's {name}: now empty." for name in session.core.keys() - stamps.keys()]
    session.core = stamps
    session.said += [each.id for each in pinned if each.id not in session.said]
    whole, budget = "\n".join(news), desk.settings.perceive.core_budget
    if tokens(whole) <= budget:
        return whole
    kept = whole[: int(budget * CHARACTERS_A_TOKEN)]
    while kept and tokens(kept) > budget:
        kept = kept[: len(kept) * 9 // 10]
    return f"{kept}\n(Cut at perceive.core_budget. The rest is in {desk.folder}.)"


def bids(desk: Desk, sessions: Sessions, session: Session) -> Iterator[Bid]:
    session.memories = due.current_count(desk.store.seen_from(session.scope))
    yield Bid("introduction", INTRODUCTION, news=0.6)
    if desk.faculties.is_on("narrative") and (story := desk.faculties.recount(_earlier(desk, session))):
        yield Bid("narrative", story, hope=0.5, news=0.5)
    before = next(
        (each for each in sessions.latest(session.scope, SESSIONS_READ) if each.id != session.id and each.messages),
        None,
    )
    if before is None:
        return
    session.habits = session.habits or before.habits
    kept = due.last_kept(desk.store.seen_from(session.scope))
    stored_nothing = before.worked and not (kept and kept.timestamp() >= before.started)
    if stored_nothing and not before.followed_up and Capture(desk).allows(before.id, before.scope):
        day = text.day(datetime.fromtimestamp(before.active, UTC))
        said = f"The session of {day} has done work here and stored no memory."
        yield Bid(
            f"follow up {before.id}", f"{said} If it settled anything, read {before.id} and keep that.", doubt=0.5
        )


def _earlier(desk: Desk, session: Session) -> list[Past]:
    """The latest other sessions of this very scope, newest first."""
    rows = desk.index.read(0, embed=False).columns.rows
    spoken = (rows["scope"] == np.uint64(scope_code(session.scope))) & (rows["life"] != Life.HIDDEN.value)
    among = np.flatnonzero(spoken & (rows["role"] != Role.MEMORY.value))
    at, serials, last = rows["at"][among], rows["session"][among], list[int]()
    while len(among) and len(last) < SESSIONS_READ:
        latest = len(at) - 1 - int(at[::-1].argmax())
        last.append(int(among[latest]))
        others = serials != serials[latest]
        among, at, serials = among[others], at[others], serials[others]
    entries = feed.entries(desk.store.seen_from(session.scope), last)
    turns = [entries[each].item for each in last if each in entries]
    ends = [turn for turn in turns if isinstance(turn, StoredTurn) and turn.session != session.id]
    return [_past(desk, turn, feel=not number) for number, turn in enumerate(ends)]


def _past(desk: Desk, last: StoredTurn, *, feel: bool) -> Past:
    def quotable(turns: Iterable[StoredTurn]) -> list[StoredTurn]:
        return [turn for turn in turns if turn.scope == last.scope and turn.text and not screen(turn.text[:4000])]

    first = islice(shelf.read(desk.store, last.session, page=OPENING_TURNS), OPENING_TURNS)
    past = Past(quotable(first), quotable(shelf.last(desk.store, last.session, ENDING_TURNS)))
    said = [turn.text for turn in past.ending if turn.speaker == "user"][-1:]
    with suppress(ModelUnavailable):  # Recall says that the model is away.
        if (
            feel
            and said
            and desk.embedder
            and (tones := desk.faculties.feel(desk.embedder.embed(said), desk.embedder.name))
        ):
            return past._replace(tone=tones[0])
    return past
