"""Find who or what a title names, and tell whether two mentions can be of the same one."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from cingulum.cognition.english import FUNCTION_WORDS, MONTHS, WEEKDAYS
from cingulum.cognition.entities import NAME

MAX_MENTIONS = 6

_NOT_NAMES = FUNCTION_WORDS | {*WEEKDAYS, *MONTHS, "dr", "mr", "mrs", "ms", "prof", "always", "never", "user"}
_KIN = re.compile(
    r"(?:grand|step)?(?:mother|father|son|daughter|sister|brother)|mum|mom|dad|wife|husband|aunt|uncle|cousin|niece"
    r"|nephew|cat|dog"
)
# Whose it is, each in its usual words. "My sister's dentist" is not "my brother's dentist".
RELATIONS = {
    word: group.split()[0]
    for group in (
        *("mother mum mom", "father dad", "partner wife husband spouse girlfriend boyfriend", "boss manager"),
        *("grandmother grandma", "grandfather grandpa", "neighbour neighbor", "colleague coworker", "dog puppy"),
        *("cat kitten", "sister", "brother", "son", "daughter", "aunt", "uncle", "cousin", "niece", "nephew", "friend"),
    )
    for word in group.split()
}
# Anyone can be one of these besides whatever else they are.
_TIES = frozenset(
    {"friend", "colleague", "coworker", "teammate", "neighbour", "neighbor", "boss", "manager", "partner"}
)
_ROLE_BEFORE = re.compile(r"\b(?i:my|our) (?:[a-z-]+ ){0,2}?([a-z-]+)(?:,| is(?: called| named)?)? (?:Dr\.? )?$")
_ROLE_AFTER = re.compile(r"(?:,| is) (?:my|our) (?:[a-z-]+ )?([a-z-]+)(?:[,.;]|$| and\b)")
_PLACE_AFTER = re.compile(r" (?:from (?:the )?|\()([A-Za-z][\w-]*)")
# Any sentence opens with a capital, so there a name must be followed by what people do.
_ACTS = re.compile(
    r"['’]s\b| (?:now |also |still )?(?:owns|leads|manages|reports|lives|works|likes|loves|hates|prefers|wants"
    r"|said|says|asked|joined|left|speaks|plays|reviews|drinks|eats|knows|thinks|took|teaches"
    r"|is (?:allergic|married|on leave))\b"
)
_VERB = re.compile(r"[,(]| (?:\(|is|was|has|had|will|can|and|from|now|[a-z]+(?:s|ed))\b")


class Mention(NamedTuple):
    """`role` is such as "sister" or "from accounting", or empty."""

    name: str
    role: str = ""

    @property
    def given(self) -> str:
        return self.name.split()[0].casefold()

    @property
    def is_full(self) -> bool:
        return " " in self.name


class Candidate(NamedTuple):
    """`sure` is False if the word may only be the capital that opens a sentence."""

    mention: Mention
    sure: bool


def mentioned(text: str) -> list[Candidate]:
    found: dict[str, Candidate] = {}
    for match in NAME.finditer(text):
        before, after, words = text[: match.start()], text[match.end() :], match[0].split()
        opens = not before.strip() or (before.rstrip()[-1] in ".!?:" and not before.rstrip().endswith("Dr."))
        while words and words[0].casefold() in _NOT_NAMES:
            before, words, opens = f"{before}{words[0]} ", words[1:], False
        if opens and len(words) > 1 and not (_VERB.match(after) or _ACTS.match(after)):
            before, words, opens = f"{before}{words[0]} ", words[1:], False  # "Ask Ana about it"
        if len(words) > 1 and words[0].isupper() and before.lower().endswith(("my ", "our ")):
            before, words = f"{before}{words[0].lower()} ", words[1:]  # "Our CFO Ana Silva"
        name = " ".join(words)
        if len(name) > 1 and not name.isupper() and name.casefold() not in _NOT_NAMES:
            mention = Mention(name, _role(before, after))
            sure = not opens or mention.is_full or bool(_ROLE_AFTER.match(after) or _ACTS.match(after))
            found.setdefault(name, Candidate(mention, sure or (bool(mention.role) and _acts_later(after))))
    return list(found.values())[:MAX_MENTIONS]


def _acts_later(after: str) -> bool:
    place = _PLACE_AFTER.match(after)
    return bool(place and _ACTS.match(after[place.end() :].removeprefix(")")))


def _role(before: str, after: str) -> str:
    for match in (_ROLE_BEFORE.search(before[-80:]), _ROLE_AFTER.match(after)):
        # In "my sister visited Rome", what stands before the name is a verb.
        if (match and match[1] not in FUNCTION_WORDS and not match[1].endswith(("ed", "s"))) or (
            match and match[1] == "boss"
        ):
            return match[1]
    place = _PLACE_AFTER.match(after)
    return f"from {place[1].casefold()}" if place and place[1].casefold() not in _NOT_NAMES else ""


def _sort_of(role: str) -> str:
    return "kin" if _KIN.fullmatch(role) else "place" if role.startswith("from ") else role if role in _TIES else "job"


def differ(one: Iterable[Mention], other: Collection[Mention]) -> bool:
    """Two surnames, or two roles. Under one full name, only roles that exclude each other count."""
    pairs = [(a, b) for a in one for b in other if a.given == b.given]
    named_alike = any(a.is_full and a.name == b.name for a, b in pairs)
    if not named_alike and any(a.is_full and b.is_full for a, b in pairs):
        return True
    roles = [(a.role, b.role) for a, b in pairs if a.role and b.role]
    if any(a == b for a, b in roles):
        return False
    return any(not named_alike or _sort_of(a) == _sort_of(b) for a, b in roles)


def agree(one: Collection[Mention], other: Collection[Mention]) -> bool:
    """More than a first name in common: the full name, or the role."""
    pairs = ((a, b) for a in one for b in other if a.given == b.given)
    shared = any((a.is_full and a.name == b.name) or (a.role and a.role == b.role) for a, b in pairs)
    return shared and not differ(one, other)
