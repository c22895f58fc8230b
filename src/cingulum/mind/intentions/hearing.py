"""Hear a request for a reminder, or a promise, in what was said. It would rather miss one than make one up."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from cingulum.cognition import upcoming
from cingulum.cognition.cues import own
from cingulum.cognition.cues.text import END_CHARACTERS, sentences
from cingulum.cognition.english import FUNCTION_WORDS
from cingulum.mind.intentions.entries import Intention

MOST_HEARD = 3
LONGEST_SENTENCE = 300
# How sure each kind of inferred loop is. It is raised while that and the leaning add up to 1 or more.
OWED, PLANNED, OPEN = 0.8, 0.7, 0.6
# An event with no date has most likely happened by then.
OPEN_LOOP_DAYS = 2
# What is promised for sooner than this is part of the conversation.
SOONEST_PROMISE = timedelta(hours=2)

_SIGNS = (
    r"remind|forget|remember|ping me|nudge me|['’]ll\b|\bwill\b|promise|going to|next time"
    r"|\bi (?:told|have to|need to|must|owe)\b"
)
FILLER = r"(?:(?:oh|ok|okay|and|also|but|so|then|hey|btw|please|pls|just|thanks|great|yes|sure|right|actually)\b[ ,]*)*"
_POLITE = rf"{FILLER}(?:(?:can|could|would|will) (?:you|u) |i(?: want| need|'d like) you to |remember to )?{FILLER}"
_ASKS = (
    r"\b(?:(?:remind|ping|nudge) (?:me|us)|(?:don'?t|do not) let me forget|make sure i (?:remember|don'?t forget)"
    r"|(?:set|add|create|give me|i need|i want) a reminder)\b"
)
_WHEN = r"(?:(?:the )?next time|when|once|as soon as|if|before|after)"
_REPEATS = (
    r"(?:(?:every|each) (?:\w+ )?(?:\w*day|week|month|hour|minute|morning|evening|night)s?|on \w+days"
    r"|(?:daily|weekly|monthly)(?= at | on | to |$))\b"
)
# "Remind me how it works" asks for recall.
_RECALLS = r"[ ,]*(?:again,? )?(?:how|what|why|which|who|where|whether|of|(?:when|if) (?:is|was|are|did|does|do))\b"
# "Remind me when I booked it" and "when I need to go" are questions.
_NO_OCCASION = (
    r"^to |^(?:i|we) (?:last|first|had|was|were|went|bought|should|need|have$|\w+[^e]ed)\b|\b(?:and|or) (?:wh|how)"
)
_HEDGES = (
    r"\b(?:maybe|perhaps|probably|might|usually|always|every|on \w* ?days|if|unless|hopefully"
    r"|not|never|try|guess|think|whether)\b|n't\b|\?"
)
_WILL = (
    r"(?:i'll|i will|i'm going to(?= (?:send|e-?mail|call|submit|pay|reply)\b))"
    r"(?: (?:also|definitely|then|just|make sure to|be sure to))? "
)
_OWES = r"(?:i (?:promised?|told \w+)(?: \w+)?(?: that)? (?:i'd|i would|i'll|to)|i (?:have to|need to|must)) "
# States, wishes and partings promise nothing.
_NO_DEED = (
    r"(?:be|see|need|want|like|miss|feel|know|say|admit|talk to you|catch|wait"
    r"|keep|stay|use|check out|have (?:a|an|to))\b"
)
_NEXT_CLAUSE = r"[,;]|: | (?:so|because|but|and (?=I\b|we\b)|to see )\b"
_RETURNS_TO = r"(?:follow up|check|re-?check|revisit|remind|get back|come back|look|review|report|send|ask|verify)\b"
_REPORTS_BACK = (
    r"(?:i'll|i will|^will) (?:tell you|let you know|report back|update you|get back to you|fill you in|keep you "
    r"(?:posted|updated))\b(?P<on>.*\b(?:after|once|when|how|on|about)\b (?P<event>.+))"
)
_EMPTY = FUNCTION_WORDS | {"look", "do", "get", "go", "goes", "went", "back", "done", "try", "check", "thing", "things"}
_CHORES = r"\b(?:run|ran|test|tests|tried|try|paste|build|finish(?:es|ed)?|restart|install|need|questions?|ready)\b"


class Unclear(NamedTuple):
    """A plain request for a reminder that names no usable time. With a `schedule`, it is for a routine."""

    task: str = ""
    schedule: str = ""


def _find(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE | re.MULTILINE)


def _sentences(text: str) -> list[str]:
    if not re.search(_SIGNS, f"{text[:END_CHARACTERS]} {text[END_CHARACTERS:][-END_CHARACTERS:]}".lower()):
        return []
    said = re.sub(r"\b([ap])\.m\.(?= [a-z])", r"\1m", own.spoken(text).replace("’", "'"))
    said = re.sub(r"\b(Dr|Mrs?|Ms|Prof|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\. ", r"\1 ", said)
    return [each for each in sentences(said) if len(each) <= LONGEST_SENTENCE and _find(_SIGNS, each)]


def in_message(message: str, now: datetime) -> list[Intention | Unclear]:
    heard = (request(each, now) or _promise(each, now) or _open_loop(each, now) for each in _sentences(message))
    return list(filter(None, heard))[:MOST_HEARD]


def points_back(heard: Intention | Unclear) -> bool:
    """ "Remind me about this tomorrow" does not say of what."""
    return isinstance(heard, Intention) and not _names(heard.text) - {"later", "one"}


def in_reply(reply: str, now: datetime) -> list[Intention]:
    """Only what reaches past this conversation. "I'll run the tests now" is the work itself."""
    heard = []
    for sentence in _sentences(reply):
        if _find(_HEDGES, sentence) or not (said := _find(rf"^{FILLER}{_WILL}(.+)", sentence)):
            continue
        text = sentence.rstrip(".!")
        if re.match(_NO_DEED, said[1]):
            continue
        if cue := _find(r"\bnext time (.+)", text):
            heard.append(Intention(text=text, cue=cue[1], by="assistant", sureness=OPEN))
        elif re.match(_RETURNS_TO, said[1]) and (due := _later(said[1], now)) and _ends_with_time(said[1], due):
            heard.append(Intention(text=text, due=due.at, timed=due.timed, by="assistant", sureness=OPEN))
    return heard[:MOST_HEARD]


def request(sentence: str, now: datetime) -> Intention | Unclear | None:
    """Such as "remind me on Friday to …" or "when I deploy, remind me to …"."""
    if not (asks := _find(_ASKS, sentence)):
        order = _find(
            rf"^{FILLER}(?:the )?next time ((?:i|we) [^,]+), (?:please |tell me to )?(\w+) ([^?]+)$", sentence
        )
        is_order = order and order[2].lower() not in FUNCTION_WORDS | {"maybe", "hopefully"}
        return _cued(f"{order[2]} {order[3]}", order[1]) if order and is_order else None
    before, after = sentence[: asks.start()], sentence[asks.end() :].rstrip(" .!?")
    if "forget" in asks[0].lower() and after.startswith((" the ", " my ")):
        after = f" about{after}"
    before = re.sub(rf"(?:^|(?<=[ ,])){_POLITE}$", "", before, count=1, flags=re.IGNORECASE)
    opening = re.sub(rf"^{FILLER}", "", before, flags=re.IGNORECASE).strip(" ,")
    if re.match(_RECALLS, after, re.IGNORECASE) or _find(r"(?:\bto|\bnot|n't|\bdont|\bnever|\bwill|'ll)$", opening):
        return None
    if cue := _find(rf"^{_WHEN} (.+)", opening):
        due = upcoming.find(opening, now)
        return _timed(after, due, now) if due else _cued(after, cue[1])
    if _find(rf"^{_REPEATS}", opening):
        return Unclear(_matter(after), opening)
    if after.startswith(" then to ") and (due := upcoming.find(opening, now)):
        return _timed(after.removeprefix(" then"), due, now)
    if opening and not ((lead := upcoming.find(opening, now)) and not lead.rest.strip(" ,")):
        # Another clause came first, and its times are its own.
        if not _find(r"(?:[,;:—-]|\b(?:and|so|then|but))\s*$", sentence[: asks.start()].lower().replace("please", "")):
            return None
        opening = ""
    if repeats := _find(rf"^(?P<schedule>(?: at \S+)? {_REPEATS}.*?) (?:to|that|about) (?P<task>.+)", after) or _find(
        rf"^(?P<task>.+?) (?P<schedule>(?:at \S+ )?{_REPEATS}.*)", after
    ):
        return Unclear(_matter(repeats["task"]), repeats["schedule"].strip())
    return _asked(opening, after, now) or (Unclear() if _find(r"^ to \w", after) else None)


def _asked(opening: str, after: str, now: datetime) -> Intention | None:
    # A time before the matter is the reminder's. One inside it may be the matter's: "on Monday to book Friday's table".
    head, matter = re.split(r"(?= (?:to|that|about) |: )|$", after, maxsplit=1)
    if (due := upcoming.find(f"{opening} {head}", now)) and matter and not due.rest.strip(" ,"):
        if (
            not due.timed
            and (whole := upcoming.find(f"{opening} {after}", now))
            and _find(r"\bat [\d:]+ ?[ap]?m?$", matter)
        ):
            due = due if not matter.startswith(" to ") else due._replace(at=whole.at, timed=whole.timed)
        return _timed(matter, due, now)
    if cue := _find(
        rf"^ {_WHEN} (.+?),? (to|that|about) (?!the\b|prod|main\b|master\b|staging\b|(?-i:[A-Z]))(.+)", after
    ):
        return _cued(cue[3], cue[1])
    if due := upcoming.find(f"{opening} {after}", now):
        return _timed(due.rest, due, now)
    cue = _find(rf"^( (?:to|that|about) .+?),? {_WHEN} (.+)", after)
    return cue and _cued(cue[1], cue[2])


def _matter(words: str) -> str:
    bare = re.sub(r"^[\s,:]*(?:again\b\s*)?(?:(?:to|that|about)\s+)?|[ ,]+(?:please|thanks)$", "", words, flags=re.I)
    return bare.strip(" ,.!?")


def _timed(words: str, due: upcoming.Upcoming, now: datetime) -> Intention | None:
    is_past = upcoming.instant(due.at) + timedelta(not due.timed) < now
    return None if is_past else Intention(text=_matter(words), due=due.at, timed=due.timed, by="user")


def _cued(words: str, cue: str) -> Intention | None:
    is_occasion = _names(cue) and not _find(_NO_OCCASION, cue)
    return Intention(text=_matter(words), cue=cue.strip(" ,"), by="user") if _matter(words) and is_occasion else None


def _names(words: str) -> set[str]:
    """The words that would still say something in a week."""
    return set(re.findall(r"\w+", words.lower())) - _EMPTY


def _later(words: str, now: datetime) -> upcoming.Upcoming | None:
    due = upcoming.find(words, now)
    return due if due and upcoming.instant(due.at) >= now + (SOONEST_PROMISE if due.timed else timedelta()) else None


def _ends_with_time(words: str, due: upcoming.Upcoming) -> bool:
    """In "I'll check the job that runs on Monday", the day is the job's."""
    return not _find(r"\b(?:that|which|whether|why|how|for|from|now|first)\b", due.rest) and due.rest != words


def _promise(sentence: str, now: datetime) -> Intention | None:
    said = _find(rf"^(?P<lead>[^,]{{0,30}}?,? ?)\b(?:(?P<owes>{_OWES})|{_WILL})(?P<deed>.+)", sentence)
    if not said or _find(_HEDGES, sentence) or re.match(_NO_DEED, said["deed"], re.IGNORECASE):
        return None
    lead = re.sub(rf"^{FILLER}", "", said["lead"], flags=re.IGNORECASE).strip(" ,")
    if lead and not ((first := upcoming.find(lead, now)) and not first.rest):
        return None
    due = _later(f"{lead} {re.split(_NEXT_CLAUSE, said['deed'])[0]}", now)
    # In "I'll read about the trek in October", the month is the trek's.
    if due and not due.timed and due.at.day == 1 and _find(r"\bin (?-i:[A-Z])\w+\W*$", sentence):
        return None
    if (
        not due
        or len(_names(due.rest)) < 2 - bool(_find(r"^\w+ (?:back|up) ", due.rest))
        or _find(_REPORTS_BACK, sentence)
    ):
        return None
    sureness = OWED if said["owes"] or _find(r"(?-i:\b[A-Z][a-z]+)", due.rest) else PLANNED
    return Intention(text=sentence.rstrip(".!"), due=due.at, timed=due.timed, by="user", sureness=sureness)


def _open_loop(sentence: str, now: datetime) -> Intention | None:
    said = _find(rf"(?:^{FILLER}|, |\band ){_REPORTS_BACK}", sentence)
    if not said or _find(_HEDGES, said[0]) or _find(_CHORES, said["event"]):
        return None
    # "I'll let you know how it goes" leans on the clause before it.
    if not _names(f"{sentence[: said.start()]} {said['on']}") - {"turn", "turns", "works"} or (
        _find(r"\bthank", said.string[: said.start()]) and not _names(said["on"])
    ):
        return None
    named = upcoming.find(sentence, now)
    day = upcoming.wall(named.at) + timedelta(1) if named else upcoming.wall(now) + timedelta(OPEN_LOOP_DAYS)
    due = datetime.combine(day.date(), datetime.min.time())
    return Intention(text=sentence.rstrip(".!"), due=due, by="user", sureness=OPEN)
