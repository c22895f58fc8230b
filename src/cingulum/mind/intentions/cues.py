"""Whether a message or an action is the occasion that a cue describes."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from cingulum.attention.reach import Reach
from cingulum.cognition.cues.text import either, ends, find, plain, prose
from cingulum.cognition.english import FUNCTION_WORDS
from cingulum.index.terms import terms

# Below this cosine with the whole text, and with no word in common, a cue is not looked at further.
UNRELATED = 0.3
# The cosine of the cue and the sentence, plus the likeness of the cue's least-met word, must reach this.
FIRES = 0.97
# A cue of one common word needs this cosine too, as the word may have another sense.
SAME_SENSE = 0.4
SHORTEST_ABBREVIATION = 4
MOST_SENTENCES, MOST_WORDS = 2, 16

# These say that the subject comes up, whatever is done with it.
_ANY_DEED = {"mention", "say", "touch", "work", "working", "next", "bring", "ask", "discuss", "start", "go", "get"}
# Vectors take these for near synonyms, and one is never the other.
_RIVALS = (
    "production staging dev sandbox, pass fail, push pull, create delete, add remove, start stop, open close, buy sell,"
    "upgrade downgrade, enable disable, import export, send receive, read write, arrive leave, frontend backend"
)
_DENIAL = r"\b(?:not|never|no longer|cannot|dont|wont)\b|n['’]t\b"
# For such a cue, talk is the occasion.
_OF_TALK = r"mention|say|ask|discuss|bring up|comes? up|(?:talk|speak) (?:about|of)"
_LEAD = r"^(?:(?:ok|okay|so|now|and|also|but|hey|btw|please|just|lets|(?:can|could|would) you)\W+)*"
# "Can you deploy?" and "which laptop should I get?" set about it. These only ask, recount or suppose.
_TALK = either(
    _LEAD + r"(?:how|why|who|where|when(?= (?:do|did|does|is|was|will|should))|what(?! should i)|whats|if|suppose)",
    _LEAD + r"(?:is|are|was|were|did|does|has|have|had|do|should|would)(?:nt)? (?:i|we|you|it|there|the|our|my|\w+ing)",
    _LEAD + r"(?:explain|describe|document|summari[sz]e|(?:tell|show|remind) me (?:how|why|what|about)|i wonder)",
    r"yesterday|last (?:time|night|week|month|year|\w+day)|ago|used to|some ?day|next (?:week|month|year)",
)
_MAKES = _LEAD + r"(?:add|write|create|draft|make|update|edit|fix|review|read|find|list|remove|delete)"


def telling(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text)
    return list(dict.fromkeys(each for each in words if each.lower() not in FUNCTION_WORDS))


def stems(text: str) -> set[str]:
    return set(terms(" ".join(telling(text))))


def overlap(words: str, text: str) -> float:
    """The share of the words that the text holds."""
    wanted = stems(words)
    return len(wanted & stems(text)) / len(wanted) if wanted else 0.0


def without_talk(cue: str, message: str) -> str:
    """The message without the clauses that speak of the occasion and are not it."""
    if find(_OF_TALK, words := plain(cue)):
        return message
    talk = _TALK
    if (deed := re.match(r"(?:i|we) (\w+)", words)) and deed[1] not in _ANY_DEED | FUNCTION_WORDS:
        verb = rf"{deed[1].removesuffix('e')}\w*"
        # In "add a section on deploying" and "the deploy is slow", the deed is only a subject.
        talk += rf"|{_MAKES} .*\b(?:on|about|for|of|to|that|which|(?:how|when) \w+) (?:the )?{verb}|^(?:the|our) {verb}"
    parts = (re.split(r"(?<=[,;]) ", sentence) for sentence in ends(message))
    return "\n".join(" ".join(each for each in clauses if not find(talk, plain(each))) for clauses in parts).strip()


def fit(reach: Reach, cue: str, text: str, vector: NDArray[np.float32] | None) -> float:
    """From 0 to 2. `vector` is the text's. With none, every word of the cue must be there."""
    wanted = [each for each in telling(cue) if each.lower() not in _ANY_DEED] or telling(cue)
    own = None if vector is None else reach.vectors([cue])
    is_near = own is not None and vector is not None and float(own[0] @ vector) >= UNRELATED
    if not (is_near or any(stem[:3] in text.lower() for stem in stems(" ".join(wanted)))):
        return 0.0
    parts = sorted(ends(prose(text)), key=lambda each: -overlap(" ".join(wanted), each))[:MOST_SENTENCES]
    return max((_fit(reach, cue, wanted, each, is_near) for each in parts), default=0.0)


def _fit(reach: Reach, cue: str, wanted: list[str], sentence: str, is_near: bool) -> float:
    held, said = stems(sentence), [each.lower() for each in telling(sentence)]
    # "Prod" is production, and "config" configuration.
    shortened = tuple(each for each in said if len(each) >= SHORTEST_ABBREVIATION)
    missing = [each for each in wanted if terms(each)[0] not in held and not each.lower().startswith(shortened)]
    if not said or _denies(sentence, wanted) != _denies(cue, wanted):
        return 0.0
    if not missing:
        is_lone_word = len(wanted) == 1 and wanted[0].islower()
        vectors = reach.vectors([cue, sentence]) if is_lone_word else None
        return 2.0 if vectors is None or vectors[0] @ vectors[1] >= SAME_SENSE else 0.0
    # Nothing stands in for a name.
    if not is_near or any(each.istitle() or _has_rival(each, held, said) for each in missing):
        return 0.0
    vectors = reach.vectors([cue, sentence, *(each.lower() for each in missing), *said[:MOST_WORDS]])
    if vectors is None:
        return 0.0
    alike = vectors[2 : 2 + len(missing)] @ vectors[2 + len(missing) :].T
    return float(vectors[0] @ vectors[1] + alike.max(axis=1).min())


def _has_rival(word: str, held: set[str], said: list[str]) -> bool:
    stem = terms(word)[0]
    return f"un{word.lower()}" in said or any(stem in each and each & held for each in _rivals())


@cache
def _rivals() -> list[set[str]]:
    return [set(terms(each)) for each in _RIVALS.split(",")]


def _denies(sentence: str, wanted: list[str]) -> bool:
    """In a clause that is about the cue."""
    clauses = re.split(r"[,;]| (?:but|and|so) ", sentence.lower())
    return any(re.search(_DENIAL, each) and overlap(" ".join(wanted), each) for each in clauses)
