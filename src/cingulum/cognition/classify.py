"""Infer a memory's kind and subject from its wording, and which of them a question asks for."""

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
            r"|(no|without) luck|to no avail|without success|made no difference|had no effect|changed nothing"
            r"|was a dead end|caused an? (outage|incident|regression)|broke (the|prod\w*|our)\b)"
            r"|\btried\b.*\b(but|failed|still|same (error|problem|result))\b"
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
            # What holds always, or by design, is no status, and must not expire.
            r"^(?!.*\b(every|always|each|whenever|when|if|unless|by (design|default|policy)|\w+days|nightly|daily)\b).*"
            r"(\b(is|are|am) (still |currently )?((down|broken|failing|offline|degraded|in progress|back up|out sick"
            r"|on (leave|holiday|vacation)|unresponsive|not (responding|starting|loading)|timing out|crashing"
            r"|under maintenance|(returning|throwing) (\w+ )?(5\d\ds?|errors?))"
            r"(\W*$|[,;:]| (on|in|for|since|until|after|again|because|due|this|today|and)\b))"
            # "Unreachable from outside" and "unavailable in Spain" are how things are meant to be.
            r"|\b(is|are) (still |currently )?(unreachable|unavailable|not working)"
            r"(\W*$| (since|until|again|today|this)\b)"
            r"|\b(has|have|is having|are having|there is) an outage\b|\bkeeps? (crashing|failing|timing out)\b"
            r"|\b(went|has gone|has been) (down|offline)(\W*$| (again|today|since|this (morning|afternoon|evening))\b)"
            r"|\b(is|am|still|currently) blocked(\W*$| (until|since|again|waiting|on (a|an|review|approval))\b)"
            r"|\b(right now|at the moment|for now)\b)"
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


_ASKS_FOR: dict[Kind, re.Pattern[str]] = {
    "procedure": _cue(r"\bhow (do|can|should|would) (i|we|you|one)\b|\bhow to\b|\bsteps\b"),
    "decision": _cue(r"\bwhy (did|do|are|is|was) (we|i)\b|\b(decid\w+|decisions?|cho(o)?se|agreed?|settled)\b"),
    "rule": _cue(r"\b(should|must|allowed|may i|rules?|policy|conventions?|is it (ok|okay|fine))\b"),
    "scar": _cue(r"\b(went wrong|fail\w*|mistakes?|avoid|watch out|pitfalls?|tried|not work|broke)\b"),
    "status": _cue(r"\b(status|right now|currently|at the moment|still)\b"),
    "event": _cue(r"\b(what happened|when did|last time)\b"),
}
_ASKS_ABOUT: dict[About, re.Pattern[str]] = {
    "reference": _cue(r"\b(link|url|documented|where (can|do) i find)\b"),
    "workstyle": _cue(r"\bhow (do i|does the user) (like|prefer|want)\b|\bmy (style|workflow)\b"),
    "user": _cue(r"\b(my|the user|(do|am|did|have) i)\b"),
    "project": _cue(r"\b(we|our)\b"),
}


def kinds_wanted(question: str) -> set[Kind]:
    return {kind for kind, cue in _ASKS_FOR.items() if cue.search(question)}


def subject_wanted(question: str) -> About | None:
    return next((subject for subject, cue in _ASKS_ABOUT.items() if cue.search(question)), None)
