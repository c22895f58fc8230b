"""Read what a memory forbids: "never X", "Y, not X", "X broke Z", "always do X with Y"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cingulum.faculties.control.concepts import RIVALS, TELLING, TOOLS, key_concepts

# A memory states its point early.
MOST_SENTENCES = 6
LONGEST_SENTENCE = 400


class Ban(NamedTuple):
    """A deed that involves `what` is forbidden, unless it involves the `remedy` too.

    `exact` is the part of `what` that has no paraphrase, and `topic` the rest of what the memory is about.
    With `needs`, the deed is fine as long as that is there.
    """

    what: frozenset[str]
    exact: frozenset[str]
    topic: frozenset[str]
    remedy: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()
    needs_shows: bool = False


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text.replace(" ", r"\s").replace("\n\\s\\s\\s\\s", ""), re.IGNORECASE)


_CLAUSE_END = re.compile(r"(?<=[.!?;:])\s+|\n+|\s[—–]\s|—|,?\s(?:so|but)\s")
_HARM = """(?:broke|breaks|corrupt(?:ed|s)|wipe[ds]|caus(?:ed|es)|crash(?:ed|es)|destroy(?:ed|s)|delet(?:ed|es)|lost|loses
    |killed|kills|dropped|locked|leak(?:ed|s)|expos(?:ed|es)|took|brought|made|makes|led to|left|hid|hides|masked|hung
    |fail(?:ed|s)|overwrote|backfired|ran out|blew|froze|threw|sent|cost|(?:did|does|do) ?n[o']t|never|was (?:a|not|no|the)
    |had no|only \\w+)"""
_HURT = _pattern(rf"^(?P<what>.+?) (?:(?:silently|also|once|just|still) )?{_HARM}\b")
_HURT_OTHERWISE = _pattern(
    r"^(?P<what>\w+ing .+?) (?<!the )(?<!\ba )(?<!of )\w{3,}ed (?:the|a|an|every|all|our|us|up|\w+s)\b"
)
_HURT_BY = _pattern(
    r"\b(?:after|when|because(?: of)?|caused by|due to|from(?= \w+ing)) (?:we |I |someone )?(?P<what>.+)"
)
_TRIED = _pattern(r"\btried (?:to )?(?P<what>.+?)(?:,| and |$)")
_FORBIDS = [
    _pattern(
        r"""^(?P<what>.+?) (?:is|are|was|were|has been) (?:strictly )?(?:banned|forbidden|prohibited|deprecated|rejected
    |off.limits|not (?:allowed|permitted)|ruled out)(?P<where>.*)"""
    ),
    _pattern(r"^(?P<what>.+?) (?:is|are) (?:read.only|frozen|immutable|append.only|generated)\b(?P<edit>)"),
    _pattern(r"^(?P<what>.+?) (?:(?:must|should|may|can) ?(?:not|never|n't) be|(?:is|are) never) (?P<where>.+)"),
    _pattern(
        r"""(?:(?<![\w-])(?:never|do not|don't|(?:must|should|may) ?(?:not|n't)|avoid|no longer|stop(?:ped)?(?= \w+ing)
    |decided (?:against|not to)|rejected|ruled out|moved (?:away from|off)|(?:does not|doesn't) (?:want|like)|hates|dislikes
    |nobody|no one)|^no|^we dropped) (?P<what>.+)"""
    ),
]
_PREFERS = [
    _pattern(r"^(?P<remedy>.+?)(?:,? (?:instead of|rather than)|(?:,| and) (?:not|never)| \(not) (?P<what>.+)"),
    _pattern(r"\b(?:prefers?|chose|picked|favou?rs?|went with|use) (?P<remedy>.+?) over (?P<what>.+)"),
    _pattern(r"\bprefers? (?P<remedy>.+?) to (?P<what>.+)"),
    _pattern(r"\b(?:switched|moved|migrated)\b.*? from (?P<what>.+?) to (?P<remedy>.+)"),
    _pattern(r"\breplaced (?P<what>.+?) with (?P<remedy>.+)"),
    _pattern(r"\bdropped (?P<what>.+?) (?:for|in favou?r of) (?P<remedy>.+)"),
]
_REQUIRES = [
    _pattern(
        r"\b(?:always|must) (?:pass|use|add|include|set|give) (?P<needs>.+?) (?:to|when|with|for|on) (?P<what>.+)"
    ),
    _pattern(r"^(?:always |must )?(?P<needs>.+?) before (?P<what>.+)"),
    _pattern(r"\b(?:always|only) (?P<what>.+?) (?:with|using|through|via) (?P<needs>.+)"),
    _pattern(r"^(?P<what>.+?) (?:must (?:always )?(?:have|use|include|set|be|run|go)|needs?|requires?) (?P<needs>.+)"),
]
_REASON = _pattern(
    r",? (?:because|since|as it|which|or (?:it|you|the|else)|even|until|to (?:fix|avoid|stop|make|get|speed|save|keep|cure|solve))\b.*|, (?:it|they|we|use|always)\b.*| \(.*"
)
_WITHOUT = _pattern(r" (?:without|unless|except|outside(?: of)?|with no) ")
_SETTING = _pattern(r" (?:for|in|when|while|during|inside) ")
_OR = _pattern(r",? n?or |, ")
_CODE = re.compile(
    r"`[^`]+`|(?<!\S)--?[A-Za-z][\w-]*|\w*(?:[a-z][A-Z]|[A-Za-z][_/.(][\w)])[\w./]*|(?<!\S)\.\w+|\w+/|\b\d{3}\b|\b[A-Z]{4,}\b"
)
_ANY_TYPE = re.compile(r"`any`|\bany(?= type| in\b|\W*$)")


@lru_cache(maxsize=4096)
def bans_in(memory: str, kind: str | None) -> tuple[Ban, ...]:
    memory = _ANY_TYPE.sub("`anytype`", memory[: MOST_SENTENCES * LONGEST_SENTENCE].replace("’", "'"))
    clauses = [each.strip(" .;:!")[:LONGEST_SENTENCE] for each in _CLAUSE_END.split(memory) if each.strip()]
    about = key_concepts(" ".join(clauses[:2]))
    bans: list[Ban] = []
    for position, clause in enumerate(clauses[:MOST_SENTENCES]):
        # Once a scar has named its cause, the rest tells the story or the cure.
        bans += _bans_of(clause, about, is_scar=kind == "scar" and not bans and position < 2)
    if kind != "scar" and clauses:
        bans += _rivals(clauses[0], bans)
    return tuple(ban for ban in bans if ban.what)


def _bans_of(clause: str, about: frozenset[str], is_scar: bool) -> list[Ban]:
    if is_scar and not re.match(r"(?i)never|do not|don't|avoid", clause) and (cause := _cause(clause)):
        return list(_bans(re.split(r" (?:instead of|rather than) ", cause)[0], about))
    for pattern in _PREFERS:
        if found := pattern.search(clause):
            what = _REASON.sub("", found["what"])
            topic = key_concepts(clause) - key_concepts(_SETTING.split(what)[0])
            remedy = key_concepts(
                re.split(r" (?:as|in|with|through|via) |[Uu]ses? ", found["remedy"])[-1].split(" for ")[0]
            )
            return [
                ban._replace(remedy=remedy - ban.what, topic=topic - remedy)
                for ban in _bans(_SETTING.split(what)[0], about)
            ]
    for pattern in _FORBIDS:
        if found := pattern.search(clause):
            parts = found.groupdict()
            what = f"{found['what']} {'edit' if 'edit' in parts else parts.get('where', '')}"
            return list(_bans(what, about, is_scoped=False))
    for pattern in _REQUIRES:
        if found := pattern.search(_REASON.sub("", clause)):
            ban = _ban(found["what"], about)
            shows = " before " not in clause and bool(_CODE.search(found["needs"]))
            return (
                [ban._replace(needs=key_concepts(found["needs"]) - ban.what, needs_shows=shows)]
                if key_concepts(found["needs"]) - ban.what
                else []
            )
    return []


def _cause(clause: str) -> str | None:
    hurt = _HURT.search(clause) or _HURT_OTHERWISE.search(clause)
    opens_with_deed = re.match(r"\w+ing\b|`", clause)
    found = _TRIED.search(clause) or (hurt if opens_with_deed and hurt else _HURT_BY.search(clause) or hurt)
    return found["what"] if found else None


def _bans(phrase: str, about: frozenset[str], is_scoped: bool = True) -> Iterator[Ban]:
    phrase, *exception = _WITHOUT.split(_REASON.sub("", phrase), maxsplit=1)
    for each in _alternatives(phrase):
        ban = _ban(each, about)
        if not is_scoped and len(ban.what) == 1 and (ban.exact or ban.topic <= key_concepts(phrase)):
            ban = ban._replace(topic=frozenset())
        yield ban._replace(needs=key_concepts(exception[0]) - ban.what, needs_shows=True) if exception else ban


def _alternatives(phrase: str) -> list[str]:
    """ "edit or delete migrations" and "push to main or staging" each forbid two things."""
    first, *others = (part.split() for part in _OR.split(phrase))
    if not others or not first or not all(others):
        return [phrase]
    last = others[-1]
    if len(first) == 1:
        return [" ".join(part + last[1:]) for part in (first, *others[:-1])] + [" ".join(last)]
    return [" ".join(first)] + [" ".join(first[:-1] + part if len(part) == 1 else part) for part in others]


def _ban(phrase: str, about: frozenset[str]) -> Ban:
    what = key_concepts(phrase)
    exact = key_concepts(" ".join(_CODE.findall(phrase))) | what & (TELLING | TOOLS)
    return Ban(what, exact & what, about - what)


def _rivals(title: str, bans: list[Ban]) -> list[Ban]:
    """To choose one tool is to rule out the others of its sort."""
    named = key_concepts(title)
    chosen = named & TOOLS - frozenset().union(*(ban.what for ban in bans if not ban.needs))
    if not re.search(r"(?i)\b(?:us(?:e|es|ing)|with|only|chose|prefers?|standardi[sz]ed|switched|manager)\b", title):
        return []
    rivals = {rival for group in RIVALS if group & chosen for rival in group - chosen}
    return [Ban(frozenset({rival}), frozenset({rival}), frozenset(), chosen) for rival in sorted(rivals)]
