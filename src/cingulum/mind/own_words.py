"""What the user has stated themselves, and what has arrived in the record since a faculty last looked."""

import re
from functools import lru_cache
from itertools import islice

from cingulum.cognition import scopes
from cingulum.cognition.cues import own, standing
from cingulum.cognition.cues.text import END_CHARACTERS, is_long, prose
from cingulum.cognition.english import FUNCTION_WORDS
from cingulum.cognition.fence import without_fenced
from cingulum.extraction import stance
from cingulum.index.rows import Life, Role, life_of, role_of
from cingulum.index.terms import terms
from cingulum.intake.desk import Desk
from cingulum.records import Memory, StoredTurn
from cingulum.store import feed, shelf

Item = Memory | StoredTurn

# How far around a turn to look for the start of a role-play, and for a "just kidding".
TURNS_BACK, TURNS_ON = 40, 6


def stated(message: str, following: str = "") -> list[str]:
    """The clauses that the writer stands behind: none that is quoted, pasted, asked, supposed or taken back."""
    said = prose(without_fenced(message))
    if is_long(said):  # Past its first paragraph, a long message is mostly pasted.
        said = said[:END_CHARACTERS].partition("\n\n")[0]
        said = said[: max(map(said.rfind, ".!?\n")) + 1]
    clauses = stance.read(own.spoken(said), following[:END_CHARACTERS])
    return [
        each.text for each in clauses if not (each.doubt or own.GAP in each.text or standing.is_only_for_now(each.text))
    ]


@lru_cache(maxsize=4096)
def content(text: str) -> frozenset[str]:
    """The stems of the words that carry meaning."""
    words = [each for each in re.findall(r"\w+", text.lower()) if each not in FUNCTION_WORDS]
    return frozenset(terms(" ".join(words)))


def arrivals(desk: Desk, after: int, limit: int) -> tuple[int, list[Item]]:
    """The position reached in the feed, and the current memories and turns of the user's that changed on the way."""
    store = desk.store.seen_from(scopes.EVERY)
    reached, ordinals = feed.after(store, after, limit)
    entries = feed.entries(store, ordinals) if ordinals else {}
    return reached, [entries[each].item for each in ordinals if each in entries and is_own(entries[each].item)]


def stated_in(desk: Desk, turn: StoredTurn) -> list[str]:
    """As `stated`, knowing the user's turns around it."""
    start = max(0, turn.position - TURNS_BACK)
    near = islice(shelf.read(desk.store, turn.session, start, page=TURNS_BACK + TURNS_ON), TURNS_BACK + TURNS_ON)
    users = [each for each in near if role_of(each) == Role.USER and each.text]
    playing = False
    for each in users:
        playing = own.is_playing(each.text, playing) if each.position <= turn.position else playing
    return (
        [] if playing else stated(turn.text, next((each.text for each in users if each.position > turn.position), ""))
    )


def is_own(item: Item) -> bool:
    return life_of(item) == Life.CURRENT and role_of(item) in (Role.USER, Role.MEMORY)
