"""What a question asks for, whether two ask the same, and whether a statement answers one."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from cingulum.cognition.cues import past
from cingulum.cognition.cues.text import either, ends, find, plain, prose
from cingulum.cognition.people import RELATIONS
from cingulum.mind.own_words import content, stated
from cingulum.store.rows import digest

Wanted = Literal["time", "number", "name", "place", "reason", "any"]

MOST_CHARACTERS = 200
# The cosine at which two questions are one: if one only adds words to the other, and if each has words of its own.
SAME_IF_LONGER, SAME_IF_REWORDED = 0.75, 0.78
# The cosine with its question at which a statement may lack half of the question's words, and at which it may lack
# only the kind of thing asked for, as "I drive a Skoda" lacks "car".
ANSWERS_IF_REWORDED, ANSWERS_IF_INSTANCE = 0.65, 0.5
# A bare answer, such as "Dr Okafor", is no longer than this.
REPLY_WORDS = 8

_ASKING_WORDS = """
    remind remember recall tell know forget name named call called user hey ok okay quick question btw exactly
    currently kind type sort many much date time number get got whats wheres whens whos im cant dont ever say said
    mention mentioned use thing way actually anyway usually town city
"""
_WANTS: dict[Wanted, str] = {
    "reason": r"why",
    "time": r"when|whens|(?:what|which) (?:\w+ )?(?:time|day|date|year|month)|birthday|anniversary|deadline|date",
    "number": r"how (?:many|much|old|long|tall|often|far|big)|number|size|port|version|age|height|weight",
    "place": r"where|wheres|address|(?:what|which) (?:city|town|country|street)",
    "name": r"who|whos|whom|name|named|called",
}
# Whose it is, or which one. "My old dentist" is not "my dentist".
_KIN = RELATIONS | {"old": "old", "previous": "old", "former": "old"}
_KIN |= {"staging": "staging", "production": "production", "prod": "production"}
_COUNTS = r"\w*\d\w*|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|\w{3,5}ty|once|twice"
_TIMES = either(
    r"\w*\d\w*|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|noon|midnight|tomorrow|yesterday|at \w+ oclock",
    r"jan(?:uary)?|feb(?:ruary)?|march|april|(?:in|of) may|june|july|august|(?:septem|octo|novem|decem)ber",
    rf"(?:at|half past) (?:{_COUNTS})|(?:last|next) (?:week|month|year|spring|summer|autumn|winter)|ago",
)
_IGNORANCE = either(
    r"(?:dont|do not|doesnt|does not|cant|cannot|never|didnt|couldnt) (?:\w+ )?(?:know|remember|recall|find|say|tell)",
    r"forg[eo]t\w*|no (?:idea|clue|record|memory)|unknown|not (?:known|sure|recorded|yet|now)|rather not|dunno",
    r"(?:dont|do not) have|asked|asks|asking|wonder\w*|needs? to|(?:have|has|going|want|wants) to|should|must|will",
    r"later|never mind|none of your|to be (?:decided|confirmed)|tbd",
)
# After "is", these begin a remark on the thing, and do not say what it is.
_REMARKS = either(
    r"too|very|really|so|quite|pretty|not|still|always|never|getting|being|\w+ing",
    r"an? (?:bit|pain|mess|nightmare|secret)",
    r"great|good|bad|nice|awful|terrible|lovely|fine|wrong|broken|slow|down|due|expensive|important|hard|easy|rare|new",
)
_BRITISH = re.compile(r"(?<=\w{3})our(?=ite|s?\b)")
_TITLES = re.compile(r"\b(Dr|Mr|Mrs|Ms|Prof|St)\.")
_CAPITALISED = re.compile(r"(?<!\w)[A-ZÀ-Þ][\w-]+")
_ANOTHERS = re.compile(r"\b(?!(?:It|That|He|She|There|Here|What|Who|When|Where|How|User|Let)['’])[A-Z]\w+(?=['’]s\b)")
_OF_ONESELF = r"i|im|ive|my|me|we|weve|our|us|users?"


class Shape(NamedTuple):
    """A question without its words. `topic` and `whose` hold digests, so that a single miss stores no text."""

    wanted: Wanted
    topic: tuple[str, ...]
    whose: tuple[str, ...]


def asked_in(message: str) -> str:
    """The sentence that only memory can answer, if there is one."""
    if not past.asks(message):
        return ""
    sentences = ends(prose(_TITLES.sub(r"\1", message)))
    return next((each for each in sentences if past.asks(each) and is_definite(each)), "")


def is_definite(question: str) -> bool:
    return len(question) <= MOST_CHARACTERS and bool(topic(question))


def is_common_knowledge(query: str) -> bool:
    """A search may be bare keywords. One put as a question must be about the user's world, or name something."""
    words = plain(query)
    return bool(find(r"^(?:what|how|why|which)\w*|.*\?", words)) and not (
        find(_OF_ONESELF, words) or _ANOTHERS.search(query)
    )


@lru_cache(maxsize=1024)
def topic(question: str) -> frozenset[str]:
    return _stems(question) - content(_ASKING_WORDS)


def shape(question: str) -> Shape:
    def hidden(words: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(digest(each)[:8] for each in words))

    marks = {each.lower() for each in re.findall(r"(?<=\w )[A-Z]\w+|\d+", question)} - {"user"}
    return Shape(_wanted(question), hidden(topic(question)), hidden(_whose(question) | marks))


def are_same(one: Shape, other: Shape, cosine: float | None) -> bool:
    wanted = {one.wanted, other.wanted}
    own, others = set(one.topic), set(other.topic)
    if len(wanted - {"any"}) > 1 or ("reason" in wanted and len(wanted) > 1):
        return False
    if own == others:
        return len(wanted) == 1 or cosine is None or cosine >= SAME_IF_LONGER
    if cosine is None or one.whose != other.whose:
        return False
    return cosine >= (SAME_IF_LONGER if own < others or others < own else SAME_IF_REWORDED)


def may_answer(question: str, text: str) -> bool:
    """A quick look, before anything is embedded."""
    return bool(topic(question) & _stems(text[: 10 * MOST_CHARACTERS]))


def answer_in(question: str, text: str, cosine: float | None) -> str:
    """The clause that answers, if one does. An echo of the question, or a remark on its subject, does not."""
    if not may_answer(question, text):
        return ""
    return next((each for each in stated(_TITLES.sub(r"\1", text)) if _answers(question, each, cosine)), "")


def is_reply(question: str, message: str) -> bool:
    """Whether a message that follows the question is a bare answer to it."""
    said = " ".join(stated(_TITLES.sub(r"\1", message)))
    if not 0 < len(said.split()) <= REPLY_WORDS or find(rf"{_IGNORANCE}|^no|^lets|skip", plain(said)):
        return False
    return _wanted(question) in ("name", "place", "any") or _gives(question, said)


def is_empty_handed(text: str) -> bool:
    """It asks too, or says that it does not know."""
    return "?" in text or bool(find(_IGNORANCE, plain(text[: 2 * MOST_CHARACTERS])))


def _answers(question: str, clause: str, cosine: float | None) -> bool:
    wanted, said = topic(question), _stems(clause)
    share = len(wanted & said) / len(wanted)
    kind = re.match(r"(?:what|which) ((?:\w+ ){1,3})(?:do|does|did|am|are) ", plain(question))
    bar = ANSWERS_IF_INSTANCE if kind and wanted - said <= _stems(kind[1]) else ANSWERS_IF_REWORDED
    if share < 1 and not (share >= 0.5 and (cosine or 0) >= bar):
        return False
    if find(_IGNORANCE, plain(clause)) or not said - _stems(question) - content(_ASKING_WORDS):
        return False
    own, theirs = _whose(question), _whose(clause)
    # "I live in Leeds with my sister" is still about the user.
    is_anothers = _whose(" ".join(re.findall(r"^(?:\w+ ){1,3}|\w+['’]s\b", clause))) - own
    return own <= theirs and not is_anothers and _gives(question, clause)


def _gives(question: str, clause: str) -> bool:
    """Whether it holds a value of the kind that was asked for."""
    words, wanted, known = plain(clause), _wanted(question), _stems(question)
    if wanted in ("time", "number", "reason"):
        pattern = {"time": _TIMES, "number": _COUNTS, "reason": r"because|since|so that|due to|as|for"}[wanted]
        return any(each not in plain(question).split() for each in re.findall(rf"\b(?:{pattern})\b", words))
    names = [each for each in _CAPITALISED.finditer(clause) if _stems(each[0]) - known - content(_ASKING_WORDS)]
    names = [each for each in names if not find(_TIMES, each[0].lower())]
    if wanted == "place":
        after = re.findall(r"\b(?:in|at|on|to|under|behind|inside|near|from|is) ((?:\w+ ?){1,3})", words)
        return any(
            _stems(each) - known and not find(rf"^(?:{_REMARKS})|^(?:{_TIMES})$", each.strip()) for each in after
        )
    if wanted == "name":
        is_placed = r"(?:in|at|on|to|from) $"
        told = [each for each in names if not re.search(is_placed, clause[: each.start()])]
        opens = (
            bool(told)
            and not told[0].start()
            and find(r"^\w+(?: \w+){0,2} (?:is|was|\w+ed|\w+s) (?:my|our|the|me)", words)
        )
        return bool(opens or any(each.start() for each in told) or find(r"(?:called|named|name is|is dr) \w+", words))
    if find(rf"(?:is|are|was|were) (?:{_REMARKS})", words):
        return False
    # "What is my X?" wants a sentence that says what it is. "What do I X?" wants the verb to have an object.
    if find(r"(?:what|which)(?: \w+){0,3} (?:is|are|was) (?:my|our|the)|whats", plain(question)):
        return bool(any(each.start() for each in names) or find(r"is|are|was|were|im|\w*\d\w*", words) or ":" in clause)
    return not find(r"not|never|dont|didnt|hate|rarely", words)


def _wanted(question: str) -> Wanted:
    words = plain(question)
    return next((wanted for wanted, pattern in _WANTS.items() if find(pattern, words)), "any")


def _stems(text: str) -> frozenset[str]:
    words = " ".join(_KIN.get(each, each) for each in re.findall(r"\w+", text.lower()))
    return content(_BRITISH.sub("or", words))


def _whose(text: str) -> set[str]:
    words = re.findall(r"\w+", re.sub(r"how old|years? old", "", text.lower()))
    return {_KIN[each] for each in words if each in _KIN} | {each.lower() for each in _ANOTHERS.findall(text)}
