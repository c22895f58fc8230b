"""Read what a memory forbids: "never X", "Y, not X", "X broke Z", "always do X with Y"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cingulum.faculties.control import phrasing
from cingulum.faculties.control.concepts import RIVALS, TELLING, TOOLS, VAGUE, key_concepts, named

# A memory states its point early.
MOST_CLAUSES = 6
LONGEST_CLAUSE = 300

# Words that mean something else in code than in English.
_ANY_TYPE = re.compile(r"`any`|\bany(?= type| in\b|[.;,]|$)", re.MULTILINE)
_SQL = re.compile(r"\b(?:DELETE|UPDATE)\b")
_NEW_DEPENDENCY = re.compile(r"(?i)\b(?:add(?:ing)?(?: any| a)?(?: new)?|new) (?:dependenc|package|librar)\w*")
_BARE = re.compile(r"\b(?:bare|blanket|broad|generic)(?= `?(?:except|catch))", re.IGNORECASE)


class Ban(NamedTuple):
    """A deed that involves `what` is forbidden, unless it involves the `remedy` too.

    `core` is the part of `what` that should show in the deed, and `exact` the part that must. `topic` is the rest of
    what the memory is about.
    With `needs`, the deed is fine as long as that is there. A flag shows in the deed; an earlier step does not.
    """

    what: frozenset[str]
    core: frozenset[str]
    exact: frozenset[str]
    topic: frozenset[str]
    remedy: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()
    needs_shows: bool = False


@lru_cache(maxsize=1024)
def bans_in(memory: str, kind: str | None) -> tuple[Ban, ...]:
    memory = memory[: MOST_CLAUSES * LONGEST_CLAUSE].replace("’", "'")
    memory = _BARE.sub("`blanket`", _ANY_TYPE.sub("`anytype`", memory)).replace("SELECT *", "SELECT `wildcard`")
    clauses = [each.strip(" ;:!").rstrip(".")[:LONGEST_CLAUSE] for each in phrasing.CLAUSE_END.split(memory) if each]
    about = key_concepts(" ".join(clauses[:2]))
    bans: list[Ban] = []
    for position, clause in enumerate(clauses[:MOST_CLAUSES]):
        # Once a scar has named its cause, the rest tells the story or the cure.
        cause = _cause(clause) if kind == "scar" and not bans and position < 2 else None
        found = _bans(cause, about) if cause else _preferred(clause) or _forbidden(clause, about) or _required(clause)
        bans += [ban for ban in found if ban.what]
    return tuple(bans + _rivals(clauses[0], bans) if kind != "scar" and clauses else bans)


def _cause(clause: str) -> str | None:
    if re.match(r"(?i)never|do not|don't|avoid|always", clause):
        return None
    hurt = phrasing.HURT.search(clause)
    found = phrasing.TRIED.search(clause)
    if not found and hurt and phrasing.OPENS_WITH_DEED.match(hurt["what"]):
        found = hurt
    found = found or phrasing.HURT_BY.search(clause) or hurt
    return re.split(r" (?:instead of|rather than|for the) ", found["what"])[0] if found else None


def _preferred(clause: str) -> list[Ban]:
    for pattern in phrasing.PREFERS:
        if found := pattern.search(clause):
            what = phrasing.SETTING.split(phrasing.ASIDE.sub("", found["what"]))[0]
            remedy = key_concepts(phrasing.SETTING.split(phrasing.BEFORE_REMEDY.split(found["remedy"])[-1])[0])
            topic = key_concepts(clause) - remedy
            return [ban._replace(remedy=remedy - ban.what) for ban in _bans(what, topic)]
    return []


def _forbidden(clause: str, about: frozenset[str]) -> list[Ban]:
    for pattern in phrasing.FORBIDS:
        if found := pattern.search(clause):
            parts = found.groupdict()
            what = f"{found['what']} {'edit' if 'edit' in parts else parts.get('how', '')}".strip()
            # A plain "never" holds everywhere, unless its one word is too common to mean anything alone.
            bans = _bans(what, about - key_concepts(what))
            return [ban._replace(topic=frozenset()) if ban.exact else ban for ban in bans]
    return []


def _required(clause: str) -> list[Ban]:
    clause = phrasing.ASIDE.sub("", clause)
    if found := phrasing.ASK_FIRST.search(clause):
        return list(_bans(f"{found['what']} without asking, approval or confirming", frozenset()))
    for pattern in phrasing.REQUIRES:
        if found := pattern.search(clause):
            ban = _ban(found["what"], frozenset())
            needs = key_concepts(found["needs"]) - ban.what
            shows = " before " not in clause and bool(phrasing.CODE.search(found["needs"]) or "only" in clause.lower())
            return [ban._replace(needs=needs, needs_shows=shows)] if needs else []
    return []


def _bans(phrase: str, about: frozenset[str]) -> Iterator[Ban]:
    phrase, *exception = phrasing.UNLESS.split(phrasing.ASIDE.sub("", phrase), maxsplit=1)
    needs = key_concepts(" ".join(exception))
    for each in _alternatives(phrase):
        ban = _ban(each, about - key_concepts(phrase) - needs)
        yield ban._replace(needs=needs - ban.what, needs_shows=True)


def _alternatives(phrase: str) -> list[str]:
    """Both "edit or delete migrations" and "push to main or staging" forbid two things."""
    first, *others = (part.split() for part in phrasing.OR.split(phrase))
    if not others or not first or not all(others):
        return [phrase]
    last = others[-1]
    if len(first) == 1:
        return [" ".join(part + last[1:]) for part in (first, *others[:-1])] + [" ".join(last)]
    return [" ".join(first)] + [" ".join(first[:-1] + part if len(part) == 1 else part) for part in others]


def _ban(phrase: str, topic: frozenset[str]) -> Ban:
    what = key_concepts(_SQL.sub(r"\g<0> sql", _NEW_DEPENDENCY.sub("install dependency", phrase)))
    if what & named("increase"):
        # Raising a limit further is the same deed.
        what = frozenset(concept for concept in what if not concept[0].isdigit())
    literal = key_concepts(" ".join(phrasing.CODE.findall(phrase)))
    # Nothing in a command shows that a tag is "published".
    described = key_concepts(" ".join(phrasing.PARTICIPLE.findall(phrase)))
    exact = what & (literal | (TELLING - described) | TOOLS)
    core = exact if phrasing.UNMISTAKABLE.search(phrase) else (what - VAGUE - described) | exact
    return Ban(what, core or what, exact, topic - what)


def _rivals(title: str, bans: list[Ban]) -> list[Ban]:
    """To choose one tool is to rule out the others of its sort."""
    if not phrasing.CHOOSES.search(title):
        return []
    chosen = (key_concepts(title) & TOOLS).difference(*(ban.what for ban in bans))
    rivals = {frozenset({rival}) for group in RIVALS if group & chosen for rival in group - chosen}
    return [Ban(rival, rival, rival, frozenset(), chosen) for rival in sorted(rivals, key=min)]
