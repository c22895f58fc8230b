"""Which skills a message, an action or a failure calls for."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cingulum.attention.reach import EMBEDDED_CHARACTERS, Reach
from cingulum.cognition.english import FUNCTION_WORDS
from cingulum.index.terms import terms
from cingulum.mind.skills.records import Skill
from cingulum.turn.practice.errors import shown_in

# A cosine with the description, plus shared words. Set by judgement, and not fitted.
MATCH, STRONG = 0.5, 0.7
# What shared words can add to the cosine, and how many of them it takes.
WORDS_WEIGHT, ENOUGH_WORDS = 0.3, 4
# A runner-up this far behind is another subject.
MARGIN = 0.1
MOST_MATCHES = 2
# A shorter quotation, such as `ls`, would be met everywhere.
QUOTE_CHARACTERS = 4


class Match(NamedTuple):
    skill: Skill
    score: float
    strong: bool


def scores(reach: Reach, skills: Sequence[Skill], message: str, vector: NDArray[np.float32] | None) -> list[float]:
    texts = [f"{each.name.replace('-', ' ')}: {each.description}"[:EMBEDDED_CHARACTERS] for each in skills]
    asked = _words(message[:EMBEDDED_CHARACTERS])
    shared = [
        min(1.0, len(asked & _known_words(" ".join([text, *each.preconditions]))) / ENOUGH_WORDS)
        for text, each in zip(texts, skills, strict=True)
    ]
    if vector is None or (rows := reach.vectors(texts)) is None:
        return [STRONG * each for each in shared]
    return [float(alike) + WORDS_WEIGHT * words for alike, words in zip(rows @ vector, shared, strict=True)]


def matches(reach: Reach, skills: Sequence[Skill], message: str, vector: NDArray[np.float32] | None) -> list[Match]:
    """Best first. Only the best can be strong."""
    scored = zip(scores(reach, skills, message, vector), skills, strict=True)
    best = sorted(scored, key=lambda each: -each[0])[:MOST_MATCHES]
    return [
        Match(skill, score, place == 0 and score >= STRONG)
        for place, (score, skill) in enumerate(best)
        if score >= max(MATCH, best[0][0] - MARGIN)
    ]


def calls_for(skill: Skill, action: str, failure: str | None = None) -> bool:
    """Whether a precondition quotes, in backticks, this command or words of its failure."""
    if failure is None and any(each.command and each.command in action for each in skill.steps[:1]):
        return False  # It is being followed already.
    for quotes in map(_quotes, skill.preconditions):
        is_run = [bool(re.search(rf"(?:^|[;&|]\s*){re.escape(each)}(?!\S)", action.strip())) for each in quotes]
        if failure is None and any(is_run):
            return True
        signs = quotes[1:] or quotes
        if failure is not None and any(each in failure or shown_in(each, failure) for each in signs):
            return True
    return False


def forget_texts() -> None:
    _known_words.cache_clear()


def _quotes(precondition: str) -> list[str]:
    return [each for each in re.findall("`([^`]+)`", precondition) if len(each) >= QUOTE_CHARACTERS]


def _words(text: str) -> frozenset[str]:
    return frozenset(
        terms(" ".join(each for each in re.findall(r"[\w']+", text.lower()) if each not in FUNCTION_WORDS))
    )


_known_words = lru_cache(maxsize=2000)(_words)
