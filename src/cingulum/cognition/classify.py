"""Infer a memory's kind and subject from its wording. Anything unclear is a fact about the project."""

import re

from cingulum.records import About, Kind


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# The first match wins.
_KINDS: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("rule", _cue(r"^(always|never|do not|don['’]t|avoid|prefer|make sure|only)\b")),
    (
        "scar",
        _cue(
            r"\b((did|does)( not|n['’]t) (work|fix|help|solve)|backfired|was a mistake|made (it|things) worse"
            r"|caused an? (outage|incident|regression)|broke (the|prod\w*|our)\b)|\btried\b.*\b(but|failed)\b"
        ),
    ),
    (
        "decision",
        _cue(
            r"^decision\b|\b(decided|chose|agreed (to|on|that)|settled on|opted|went with|going with"
            r"|we (picked|adopted|will use|(switched|moved|migrated)\b.*\b(to|from)))\b"
        ),
    ),
    ("procedure", _cue(r"^(how to|steps (to|for))\b|^to \w+[^,:]*[,:] *\w|\bfirst\b.*\bthen\b")),
    ("rule", _cue(r"^use\b|\b(must|should|is not allowed|is forbidden)\b")),
    (
        "status",
        _cue(
            r"\b(is|are|am) (still |currently )?(down|broken|failing|blocked|offline|degraded|in progress|back up"
            r"|out sick|on (leave|holiday|vacation))\b|\b(right now|at the moment|for now)\b"
        ),
    ),
    ("event", _cue(r"\b(yesterday|last (night|week|month|year|\w+day|summer|winter|spring|autumn)|\w+s ago)\b")),
)

_PERSON = r"^(i|(the )?user)"
_WORK = _cue(
    r"\b(repo\w*|project|code\w*|branch|commits?|tests?|build|deploy\w*|service|app|api|database|server|module"
    r"|bug|pull requests?|here)\b"
)
_WORKSTYLE = _cue(rf"{_PERSON} (\w+ly |always |never )?(prefer|like|want|expect|hate|dislike)s?\b")
_USER = _cue(
    rf"^(my|(the )?user['’]s) |{_PERSON}(['’]m| (\w+ly |now |no longer )?(am|is|was born|lives?|works? (at|as|for)"
    r"|speaks?|prefers?|likes?|loves?|enjoys?|hates?|dislikes?|can['’]t stand|owns?|ha(ve|s) an?|drinks?|eats?))\b"
)
_REFERENCE = _cue(r"https?://|\b(is|are) (documented|tracked) (at|in)\b")


def infer_kind(title: str) -> Kind:
    return next((kind for kind, cue in _KINDS if cue.search(title)), "fact")


def infer_about(title: str) -> About:
    # What is about the user becomes global, so any mention of the work keeps a memory in its project.
    if _WORK.search(title):
        if _WORKSTYLE.search(title):
            return "workstyle"
    elif _USER.search(title):
        return "user"
    return "reference" if _REFERENCE.search(title) else "project"
