"""What the user has stated themselves, and what has arrived in the record since a faculty last looked."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition import scopes
from cingulum.cognition.cues import standing
from cingulum.cognition.cues.text import END_CHARACTERS, either, find, is_long, plain, prose
from cingulum.cognition.english import FUNCTION_WORDS
from cingulum.cognition.fence import without_fenced
from cingulum.extraction import stance
from cingulum.index.rows import Life, Role, life_of, role_of
from cingulum.index.terms import terms
from cingulum.intake.desk import Desk
from cingulum.records import Memory, StoredTurn
from cingulum.store import feed, shelf

Item = Memory | StoredTurn

# A word or two in quotes is a name. More is somebody's speech.
_SPEECH = re.compile(r"""["“](?=[^"“”]*\b(?:I|[Mm]y)\b)[^"“”]*["”]|(?<!\w)['‘](?:I|My)\b.*?['’](?!\w)""")
_MARKED_UP = re.compile(r"<([\w-]+)[^<>]*>.*?</\1>", re.DOTALL)
# What follows one of these is pasted, or spoken in a part.
_HANDS_OVER = either(
    r"(?:e-?mail|message|letter|review|post|text|note|essay|bio|transcript|comment|story|script|dialogue|paragraph"
    r"|sentences?|lyrics|tweet|example|profile|ticket|sent(?: me)?(?: this)?)\b[^.:!?]{0,50}(?=:(?: |$))",
    r"^(?:act|acting|speak|respond|answer|reply) (?:as|like)|in character|play the (?:role|part)|^you are (?:now )?an?",
    r"(?:im|i am|ill be|i will be) (?:playing|acting as)|(?:ill|i will|lets) play an?|^dear \w+|forwarded message",
    r"^(?!(?:fyi|btw|note|ps|also|update|correction|remember|context|background|reminder|important):)"
    r"\w+(?=: (?:i|im|my) )",
)
_ROLE_PLAY = either(
    r"role-?play\w*|(?:lets|you) pretend|^pretend|(?:stay|remain) in character|play the (?:role|part) of",
    r"(?:ill|i will) (?:be|play) (?:an?|the) [^.]*\byou(?:ll| will)? (?:be|play|are)",
)
_ENDS_PLAY = r"out of character|ooc|(?:stop|end|enough|done)\b[^.]{0,20}\b(?:role-?play\w*|pretending)|in real life"
# How far around a turn to look for the start of a role-play, and for a "just kidding".
TURNS_BACK, TURNS_ON = 40, 6
_BYTE = 127


def stated(message: str, following: str = "") -> list[str]:
    """The clauses that the writer stands behind: none that is quoted, pasted, asked, supposed or taken back."""
    said = prose(without_fenced(message))
    if is_long(said):  # Past its first paragraph, a long message is mostly pasted.
        said = said[:END_CHARACTERS].partition("\n\n")[0]
        said = said[: max(map(said.rfind, ".!?\n")) + 1]
    clauses = []
    for clause in stance.read(_SPEECH.sub("…", _MARKED_UP.sub("\n", said)), following[:END_CHARACTERS]):
        if find(_HANDS_OVER, plain(clause.text)) or not standing.speaks_for_itself(clause.text):
            break
        if not clause.doubt and "…" not in clause.text:
            clauses.append(clause.text)
    return clauses


def is_playing(message: str, was_playing: bool) -> bool:
    """Whether a role-play is on, once this has been said."""
    words = plain(message[:END_CHARACTERS])
    return not find(_ENDS_PLAY, words) and (was_playing or bool(find(_ROLE_PLAY, words)))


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
    own = [each for each in near if role_of(each) == Role.USER and each.text]
    playing = False
    for each in own:
        playing = is_playing(each.text, playing) if each.position <= turn.position else playing
    return [] if playing else stated(turn.text, next((each.text for each in own if each.position > turn.position), ""))


def is_own(item: Item) -> bool:
    return life_of(item) == Life.CURRENT and role_of(item) in (Role.USER, Role.MEMORY)


def packed(vector: NDArray[np.float32] | None) -> str:
    """For an entry to hold, so that a new process need not embed it again."""
    return "" if vector is None else np.round(vector * _BYTE / np.abs(vector).max()).astype(np.int8).tobytes().hex()


def unpacked(vectors: Sequence[str]) -> NDArray[Any]:
    rows = np.frombuffer(bytes.fromhex("".join(vectors)), np.int8).reshape(len(vectors), -1).astype(np.float32)
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))
