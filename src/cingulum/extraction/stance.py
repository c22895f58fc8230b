"""Which of a person's words they stand behind. Asking, supposing, guessing, testing and ordering state nothing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cingulum.cognition.cues import small_talk, standing, verdicts
from cingulum.cognition.cues.text import either, find, plain, sentences

QUESTION, GUESS, SUPPOSED = "was only asked about", "is an unsettled guess", "is hypothetical"
TEST, TAKEN_BACK, REQUEST, SMALL_TALK = "is a test", "was taken back", "is a passing request", "is small talk"

_FILLER = r"^(?:(?:ok|okay|so|now|and|also|oh|well|hey|hi|but|then|just|please|anyway|btw|actually|sorry|no)\W+)*"
_ASKS = _FILLER + either(
    r"what|whats|which|who|whos|whom|whose|where|wheres|why|how|hows|any (?:idea|tips|advice)s?",
    r"(?:when )?(?:is|are|am|was|were|do|does|did|can|could|should|would|will|shall|have|has)(?:nt)? "
    r"(?:i|you|we|it|he|she|they|there|my|our|your|the)",
)
# With one of these at its end, the whole sentence asks.
_TAG = r"^(?:right|no|yes|correct|\w+nt (?:i|it|we|he|she|they))\?"
_OF_ONESELF = _FILLER + r"(?:i|im|ive|my|we|weve|our)"
# These are put as questions or orders, and hand over a fact.
_HANDS_OVER = re.compile(
    r"^\W*(?:(?:also|and|oh|please|(?:can|could|will|would) you)\W+)*"
    r"(?:(?:remember|note|keep in mind|bear in mind|don['’]?t forget)(?: that\b|[:,]| (?=(?:i|my|we|our)\b))"
    r"|(?:did|have) i (?:ever )?(?:tell you|told you|mention(?:ed)?)(?: that)?(?= (?:i|my|we|our)\b))\s*",
    re.IGNORECASE,
)
_GUESSES = either(
    r"maybe|perhaps|possibly|probably|presumably|might|(?<!in )(?<!of )(?<!\d )may (?:be|have|need|go|not|well)",
    r"could (?:be|have been)|(?:i|we) could(?! not)|seems?|looks like|my (?:guess|hunch|theory)|tempted|toying with",
    r"(?:i|we) (?:guess|suspect|suppose|assume|reckon|bet|doubt|wonder|think|believe)|not (?:\w+ )?(?:sure|certain)",
    r"(?:thinking|wondering) (?:about|of|if|whether)|considering|undecided|(?:havent|not) (?:yet )?decided|unsure",
)
# What follows one of these in the same message is make-believe too.
_SUPPOSES = either(
    _FILLER + r"(?:(?:lets )?(?:suppose|imagine|pretend|assume)|lets say|say (?:i|we|that|my)|what if)",
    r"hypothetical(?:ly)?|role-?play\w*|for the sake of argument",
    r"(?:write|translate|proofread|rewrite) (?:this|the following)(?: \w+){0,3}:",
)
_UNREAL = r"(?:if|unless) .*\b(?:would|wouldnt|could|were|id|wed)|(?:would|id|wed) .*\bif|i wish|in my dream"
_TESTS = either(
    r"(?:this|that|it) (?:is|was) (?:just |only )?a test(?: message)?(?=\W*$|[:,]| to| of)|test message",
    r"(?:just|only|im) testing(?: you\w*| (?:the|if|whether)|\W*$)|testing,? (?:testing|1|one)|^test(?:ing)?(?:\W*$|:)",
)
_TAKES_BACK = either(
    r"(?:just|only|i was|im) (?:kidding|joking)|jk|(?:scratch|ignore|forget|disregard) (?:that|what i (?:just )?said)",
    r"(?:dont|do not) (?:remember|save|store|keep) (?:that|this|it)|i (?:lied|made that up)|off the record",
)
_ORDERS = _FILLER + either(
    r"(?:i|id) (?:want|need|like|would like) you to|(?:i want|i need|id like) (?:help|to know)|go ahead",
    r"(?:calculate|convert|count|edit|install|print|rephrase|restart|shorten|simplify|solve|sort|split) \w+",
    r"(?:add|build|change|check|compare|create|debug|delete|describe|draft|explain|find|fix|forget|generate|give|help"
    r"|implement|list|look|make|move|open|read|recommend|refactor|remind|remove|rename|review|rewrite|run|search|show"
    r"|suggest|summari[sz]e|tell|test|translate|try|update|write) (?!\w+ (?:is|are)\b|(?:is|are)\b)\w+",
)
_LASTS = r"always|never|every|whenever|before|after|from now on|in future|first|then"
_AGREES = r"^(?:yes|yeah|yep|correct|exactly|right(?=\W*$)|agreed|sounds good|lets (?:do|go with) (?:that|it|this))"
_JOINT = re.compile(r",? but |; | [—–-] |—")
_BEFORE_A_QUESTION = re.compile(r",? but |[;,:] | [—–-] |—| so ")


class Clause(NamedTuple):
    """`doubt` says why nothing is to be drawn from it, and is empty for a plain statement."""

    text: str
    doubt: str


def read(message: str, following: str = "") -> list[Clause]:
    """`following` is the same person's next message, which may take this one back."""
    clauses: list[Clause] = []
    frame = TEST if any(find(_TESTS, plain(each)) for each in sentences(message)) else ""
    for sentence in sentences(message):
        frame = frame or (SUPPOSED if find(_SUPPOSES, plain(sentence)) else "")
        if _takes_back(sentence):
            clauses = [*clauses[:-1], *(Clause(each.text, TAKEN_BACK) for each in clauses[-1:])]
            clauses.append(Clause(sentence, TAKEN_BACK))
        else:
            clauses += [Clause(each.text, frame or each.doubt) for each in _clauses(sentence)]
    if any(map(_takes_back, sentences(following)[:1])):
        return [Clause(each.text, TAKEN_BACK) for each in clauses]
    return clauses


def confirms(message: str) -> bool:
    """Whether it accepts what the assistant has just said. Thanks do not."""
    opening = sentences(message)[:2]
    if any(verdicts.corrects(each) or find(verdicts.RESERVATION, plain(each)) for each in opening):
        return False
    return any(verdicts.approves(each) or (find(_AGREES, plain(each)) and "?" not in each) for each in opening)


def is_guess(sentence: str) -> bool:
    return bool(find(either(_GUESSES, _UNREAL), plain(sentence)))


def _takes_back(sentence: str) -> bool:
    return bool(find(_TAKES_BACK, plain(sentence)))


def _clauses(sentence: str) -> Iterator[Clause]:
    if handed := _HANDS_OVER.match(sentence):
        sentence = sentence[handed.end() :].rstrip("?")
    if find(_UNREAL, plain(sentence)):
        yield Clause(sentence, SUPPOSED)
    elif sentence.endswith(("?", "？")) or find(_ASKS, plain(sentence)):
        # "I am vegan, so what can I cook?" states one thing and asks another.
        starts = [match.end() for match in _BEFORE_A_QUESTION.finditer(sentence)]
        is_tagged = starts and find(_TAG, plain(sentence[starts[-1] :]))
        unmarked = starts[-1] if starts and not is_tagged and find(_OF_ONESELF, plain(sentence)) else 0
        start = 0 if is_tagged else next((at for at in (0, *starts) if find(_ASKS, plain(sentence[at:]))), unmarked)
        if start:
            yield Clause(sentence[:start].rstrip(" ,;:—–-"), _doubt(sentence[:start]))
        yield Clause(sentence[start:], QUESTION)
    else:
        parts = [Clause(part, _doubt(part)) for part in _JOINT.split(sentence)]
        yield from parts if any(each.doubt for each in parts) else [Clause(sentence, "")]


def _doubt(clause: str) -> str:
    words = plain(clause)
    if small_talk.is_all(clause):
        return SMALL_TALK
    if find(_GUESSES, words):
        return GUESS
    return REQUEST if find(_ORDERS, words) and not (find(_LASTS, words) or standing.is_rule(clause)) else ""
