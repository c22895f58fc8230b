"""What a user's message does besides asking: it thanks, points back, corrects, approves or lays down a rule.

These are the readings that wording alone makes safe. `turn.hearing` adds those that need the meaning.
"""

from typing import NamedTuple

from cingulum.cognition.cues import history, small_talk, standing, verdicts
from cingulum.cognition.cues.text import END_CHARACTERS, ends, prose, sentences

__all__ = ["MOST_RULES", "Cues", "prose", "read", "sentences"]

MOST_RULES = 2
# A verdict on the last reply comes before whatever is asked next.
VERDICT_SENTENCES = 4


class Cues(NamedTuple):
    """`rules` are the sentences, as the user wrote them, that lay one down."""

    trivial: bool = False
    asks: bool = False
    history: bool = False
    correction: bool = False
    approval: bool = False
    rules: tuple[str, ...] = ()


def read(message: str) -> Cues:
    if small_talk.is_all(message):
        return Cues(trivial=True)
    said = prose(message)
    parts = ends(said)
    opening = parts[:VERDICT_SENTENCES]
    correction = any(map(verdicts.corrects, opening))
    return Cues(
        asks="?" in said[-END_CHARACTERS:],
        history=any(map(history.points_back, parts)),
        correction=correction,
        approval=not correction and any(map(verdicts.approves, opening)),
        rules=tuple(filter(standing.is_rule, standing.candidates(message)))[:MOST_RULES],
    )
