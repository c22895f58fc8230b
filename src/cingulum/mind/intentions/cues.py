"""Whether a message or an action is the occasion that a cue describes."""

import re

import numpy as np

from cingulum.attention.reach import Reach
from cingulum.cognition.cues.text import ends, prose
from cingulum.cognition.english import FUNCTION_WORDS
from cingulum.index.terms import terms

# Below this cosine with the whole text, and with no word in common, a cue is not looked at further.
UNRELATED = 0.3
# The cosine of the cue and the sentence, plus the likeness of the cue's least-met word, must reach this.
FIRES = 1.05
MOST_SENTENCES, MOST_WORDS = 2, 16

# These say that the subject comes up, whatever is done with it.
_ANY_DEED = {"mention", "mentions", "touch", "work", "working", "next", "bring", "ask", "discuss", "start", "go", "get"}
_DENIAL = r"\b(?:not|never|no longer|cannot|dont|wont)\b|n['’]t\b"


def telling(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text)
    return list(dict.fromkeys(each for each in words if each.lower() not in FUNCTION_WORDS))


def stems(text: str) -> set[str]:
    return set(terms(" ".join(telling(text))))


def overlap(words: str, text: str) -> float:
    """The share of the words that the text holds."""
    wanted = stems(words)
    return len(wanted & stems(text)) / len(wanted) if wanted else 0.0


def fit(reach: Reach, cue: str, text: str, vector: "np.ndarray[tuple[int, ...], np.dtype[np.float32]] | None") -> float:
    """From 0 to 2. `vector` is the text's. With none, every word of the cue must be there."""
    wanted = [each for each in telling(cue) if each.lower() not in _ANY_DEED] or telling(cue)
    own = None if vector is None else reach.vectors([cue])
    is_near = own is not None and vector is not None and float(own[0] @ vector) >= UNRELATED
    if not (is_near or any(stem[:3] in text.lower() for stem in stems(" ".join(wanted)))):
        return 0.0
    parts = sorted(ends(prose(text)), key=lambda each: -overlap(" ".join(wanted), each))[:MOST_SENTENCES]
    return max((_fit(reach, cue, wanted, each, is_near) for each in parts), default=0.0)


def _fit(reach: Reach, cue: str, wanted: list[str], sentence: str, is_near: bool) -> float:
    held = stems(sentence)
    missing = [each for each in wanted if not held.issuperset(terms(each)[:1])]
    if not missing:
        return 0.0 if _denies(sentence, wanted) != _denies(cue, wanted) else 2.0
    # Nothing stands in for a name.
    if not is_near or any(each[1:].islower() and each[0].isupper() for each in missing):
        return 0.0
    said = [each.lower() for each in telling(sentence)][:MOST_WORDS]
    vectors = reach.vectors([cue, sentence, *(each.lower() for each in missing), *said])
    if vectors is None or not said or _denies(sentence, wanted) != _denies(cue, wanted):
        return 0.0
    alike = vectors[2 : 2 + len(missing)] @ vectors[2 + len(missing) :].T
    return float(vectors[0] @ vectors[1] + alike.max(axis=1).min())


def _denies(sentence: str, wanted: list[str]) -> bool:
    """In a clause that is about the cue."""
    clauses = re.split(r"[,;]| (?:but|and|so) ", sentence.lower())
    return any(re.search(_DENIAL, each) and overlap(" ".join(wanted), each) for each in clauses)
