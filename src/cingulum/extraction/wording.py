"""Make a sentence stand alone: name who "I" is, and put a date for "last Friday"."""

import re
from datetime import date, datetime, timedelta

from cingulum.cognition.dates import Mention, mentions
from cingulum.cognition.english import BASE_FORMS

_SPEAKER = re.compile(
    r"\b(?:I(?P<short>['’](?:m|ve|d|ll))|I(?P<adverbs>(?: (?:\w\w\w+(?<!pp)ly|also|always|never|often|now|still|just"
    r"|only|sometimes|no longer))*) (?P<verb>[a-z]+(?:['’]t)?)|(?P<pronoun>[Mm]y|me|mine|myself))\b"
)
_SHORT = {"m": "is", "ve": "has", "d": "would", "ll": "will"}
_THIRD = {"am": "is", "have": "has", "haven't": "hasn't", "don't": "doesn't"}
_UNCHANGED = re.compile(r"can(?:not)?|could|will|would|shall|should|must|may|might|\w+'t")
_PAST = re.compile(r"\w*[^e]ed|agreed|was|were|had|did|left|saw|bit|quit|put|set|cut|hit|hurt")
_PREPOSITION = re.compile(r"\b(?:on|in|at) $", re.IGNORECASE)
_GOVERNED = re.compile(r"\b(?:since|from|until|till|by|before|after|of|for|starting) $", re.IGNORECASE)
# "Every Friday" and "Friday mornings" name no one day.
_RECURS = re.compile(r"\b(?:every|each|always|never|usually|weekly|\w+days|mornings|evenings|nights)\b", re.IGNORECASE)
_WEEK = timedelta(days=7)
_MONTH = timedelta(days=31)


def name_of(speaker: str) -> str:
    return "the user" if speaker.lower() in ("user", "human") else speaker


def is_past(word: str) -> bool:
    return bool(_PAST.fullmatch(word)) or (word in BASE_FORMS and word not in ("goes", "children", "men", "women"))


def third_person(text: str, name: str) -> str:
    def named(match: re.Match[str]) -> str:
        who = name[0].upper() + name[1:] if match.start() == 0 else name
        if match["pronoun"]:
            return f"{who}'s" if match["pronoun"].lower() in ("my", "mine") else who
        if match["short"]:
            return f"{who} {_SHORT[match['short'][1:]]}"
        return f"{who}{match['adverbs']} {_conjugated(match['verb'].replace('’', chr(39)))}"

    return _SPEAKER.sub(named, text)


def _conjugated(verb: str) -> str:
    if verb in _THIRD or is_past(verb) or _UNCHANGED.fullmatch(verb):
        return _THIRD.get(verb, verb)
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if re.search(r"(?:[sxzo]|[cs]h)$", verb) else f"{verb}s"


def dated(claim: str, said: str, at: datetime, *, is_event: bool) -> tuple[str, datetime]:
    """The claim with dates that do not shift, and when it became true. An event takes its date from what was `said`."""
    today = at.date()
    found = [] if _RECURS.search(claim) else mentions(claim, today)
    # A bare weekday is taken for the last one, which is right only of what has happened.
    found = [each for each in found if is_event or not re.fullmatch(r"(?i)(?:on )?\w+day", _words(claim, each))] + [
        each for each in found if not is_event and re.fullmatch(r"(?i)(?:yester|to)day", _words(claim, each))
    ]
    for each in sorted(found, key=lambda each: -each.start):
        if each.relative:
            before = _PREPOSITION.sub("", claim[: each.start])
            when = _spelt(each.first, each.last)
            claim = before + (when.partition(" ")[2] if _GOVERNED.search(before) else when) + claim[each.end :]
    if is_event and not found and len(found := mentions(said, today)) == 1:
        claim = f"{claim} {_spelt(found[0].first, found[0].last)}"
    if is_event and len(found) == 1 and found[0].first < today:
        at -= today - (found[0].first + (min(found[0].last, today) - found[0].first) / 2)
    return claim[0].upper() + claim[1:], at


def _words(text: str, mention: Mention) -> str:
    return text[mention.start : mention.end]


def _spelt(first: date, last: date) -> str:
    middle = first + (last - first) / 2
    if first == last:
        return f"on {first.day} {first:%B %Y}"
    if last - first <= _WEEK:
        return f"around {middle.day} {middle:%B %Y}"
    if first.year == last.year and last - first > 6 * _MONTH:
        return f"in {middle.year}"
    return f"{'in' if first.month == last.month else 'around'} {middle:%B %Y}"
