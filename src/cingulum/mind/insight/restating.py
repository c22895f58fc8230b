"""Restate a problem as its cues, without the constraints that may be why a search for it stalled."""

import re
from datetime import date
from typing import NamedTuple

from cingulum.cognition import dates
from cingulum.cognition.english import FUNCTION_WORDS
from cingulum.index.terms import terms
from cingulum.intake.claims import grammar

READ_CHARACTERS = 600
# A bare list of so few words, with no comma, is a cue each.
BARE_LIST = 5

_TOKEN = re.compile(r"[^\W_]+(?:[-_.][^\W_]+)*|[,;:.!?\n]")
_SMALL = FUNCTION_WORDS | grammar.SMALL_WORDS | frozenset(grammar.NUMBER_WORDS)
# These ask for the meeting point, or are too light to lead anywhere.
IDLE = frozenset(
    terms(
        """common connect connection link relate tie join share thread explain cause reason idea point find tell know
        help combine something anything thing get go make take come use wrong together out off mean happen"""
        f" {' '.join(_SMALL)}"
    )
)
# These narrow a question to a time or a place.
_NARROWING = grammar.listed(
    """exactly precisely specifically particular current currently now today tonight lately recently latest last next
    morning day week month year project repo repository codebase workspace folder branch"""
) | {*grammar.WEEKDAYS, *grammar.MONTHS.values()}


class Restated(NamedTuple):
    cues: list[str]
    dropped: list[str]


def restate(problem: str, today: date) -> Restated:
    """A cue is a run of telling words."""
    text, dropped = problem[:READ_CHARACTERS], list[str]()
    for days in reversed(dates.asked_about(text, today)):
        dropped.insert(0, text[days.start : days.end].strip())
        text = f"{text[: days.start]},{text[days.end :]}"
    runs: list[list[str]] = [[]]
    for token in _TOKEN.findall(text):
        word = token.lower()
        if word not in _SMALL and (word in _NARROWING or word[0].isdigit()):
            dropped.append(token)
        elif word[0].isalnum() and not IDLE.issuperset(terms(token)):
            runs[-1].append(token)
            continue
        runs.append([])
    runs = [run for run in runs if run]
    if len(runs) == 1 and len(runs[0]) <= BARE_LIST:
        runs = [[word] for word in runs[0]]
    return Restated(list({tuple(terms(cue)): cue for cue in map(" ".join, runs)}.values()), dropped)
