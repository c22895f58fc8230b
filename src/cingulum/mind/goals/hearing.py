"""Hear a user state a goal, or report on one. What is in any doubt is not heard."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from cingulum.cognition import dates
from cingulum.cognition.cues import own, standing, text
from cingulum.cognition.english import BASE_FORMS
from cingulum.mind.goals import deadlines
from cingulum.mind.own_words import content

MOST_HEARD = 2
FEWEST_WORDS, MOST_WORDS = 2, 25
# The longest date in words is "by the end of next month".
DATE_WORDS = 7
# A report must name this share of the goal's words.
NAMED_SHARE = 0.5

_SIGN = re.compile(r"goal|aim|objective|deadline| due | to | must ", re.IGNORECASE)
_OPENER = r"(?:(?:so|ok|okay|also|and|btw|fyi|anyway|well|heads up|by the way|for context|reminder|remember)\W+)*"
_AIM = r"(?:(?:main|big|biggest|top|overall|long[- ]term|next|new|current|personal|team['’]s|q\d) )*"
_AIM += r"(?:goal|aim|objective|ambition|resolution|mission)"
_WHEN = r"(?: (?:for )?(?P<when>[\w -]{2,30}?))?"
_INTENDS = (
    r"(?:we|i)(?: (?:really|still|also|all))? (?:need to|have to|must|want to|plan to|intend to|aim to|hope to"
    r"|promised to|committed to)|(?:we|i)(?:(?:['’]ve| have)? got|(?:['’]d| would) like) to"
    r"|(?:we['’]re|we are|i['’]m|i am) (?:aiming|planning|hoping|trying|training|working|determined) to"
)
# Each form, and whether it is a goal only if it has a date that is after today.
_FORMS = (
    (rf"(?:my|our|one of (?:my|our)) {_AIM}s?{_WHEN} (?:is|will be) to (?P<what>.+)", False),
    (r"i(?:['’]ve| have)? set (?:myself )?(?:a|the) (?:new )?goal(?P<when>)(?: of| to|:) (?P<what>.+)", False),
    (rf"(?:the |a )?{_AIM}{_WHEN}(?: is to|:) (?P<what>.+)", True),
    (rf"(?:(?P<when>(?:by|before|this|next) [\w -]{{2,30}}?),? )?(?:{_INTENDS}) (?P<what>.+)", True),
    (r"(?:the |our |my )?deadline (?:for|to) (?P<what>.+?) is (?P<when>.+)", True),
    (r"(?P<what>(?:the|our|my) .+?) is due (?P<when>.+)", True),
    (r"(?P<what>(?:the|our|my) .+? (?:has to|needs to|must) (?:be|ship|launch|go) .*?)(?P<when>by .+)", True),
)
# It is about what is on the screen, or an order to the agent, or no commitment.
_NO_GOAL = (
    r"^(?:not|never|see|know|understand|check|ask|say|tell)\b|this|these|that|those|here|it|them|you|your|above|below"
    r"|if|unless|maybe|perhaps|whether|or|right now|for now"
)
# A date after one of these is part of the matter, as in "compare it with next week" or "group the orders by next week".
_TAKES_A_DATE = (
    r"\b(?:and|or|vs\.?|versus|to|from|for|of|with|than|between|against)$|^(?:group|sort|filter|bucket)\b(?! out)"
)
_REASON = re.compile(r",? (?:because|since|so that|so|but|otherwise) |[,;] (?:can|could|please|let)\b| [-–—] |;")

_ENDED = "done|finished|completed?|accomplished|achieved|shipped|delivered|launched|released|wrapped up"
_DROPPED = "cancell?ed|dropped|abandoned|scrapped|called off|(?:gave|given|giving) up|dropping|scrapping|abandoning"
_SHARE = r"(?P<percent>\d{1,2}) ?(?:%|percent)|half ?way|half(?= done| finished| complete)"
_UNSURE = (
    r"not|never|no|(?:is|are|was|were|has|have|had|do|does|did|ca|wo|could|would|should)nt|if|when|once|until"
    r"|unless|after|before|almost|nearly|mostly|partly|will|would|should|could"
    r"|must|may|might|be|being|(?:i|we|it)ll|says?|said|think|thought|but|except|by"
)
_QUESTION = r"^(?:is|are|was|were|has|have|did|do|does|can|how|why|what|who|which)"
_FILLER = (
    "goal now finally yes yep ok okay well good great news "
    "btw fyi update officially already fully totally successfully ive weve im thats way through roughly around hooray"
)


class Stated(NamedTuple):
    title: str
    due: datetime | None


class Report(NamedTuple):
    """On the title that has this `place`."""

    place: int
    what: Literal["done", "dropped", "progress"]
    share: float = 0.0


def stated(message: str, now: datetime) -> list[Stated]:
    if not _SIGN.search(message, 0, 2 * text.END_CHARACTERS):
        return []
    found = [goal for sentence in _sentences(message) if (goal := _goal(sentence, now))]
    return found[:MOST_HEARD] if found and not standing.is_only_for_now(message) else []


def reports(message: str, titles: Sequence[str], now: datetime) -> Iterator[Report]:
    """A clause reports on a goal if it names it, says how it stands, and says nothing else."""
    is_named = any(not content(message[: 2 * text.END_CHARACTERS]).isdisjoint(content(title)) for title in titles)
    for sentence in _sentences(message) if is_named else ():
        said = content(sentence)
        named = [place for place, title in enumerate(titles) if not said.isdisjoint(content(title))]
        if not named or text.find(_QUESTION, words := text.plain(sentence).replace("by the way", "")):
            continue
        for past in reversed(dates.mentions(words, now.date())):
            words = words[: past.start] + words[past.end :] if past.first <= now.date() else words
        doubts = set(re.findall(rf"\b(?:{_UNSURE})\b", words))
        # "By" casts no doubt on "cut costs by a third".
        named = [place for place in named if doubts <= set(text.plain(titles[place]).split())]
        for clause in re.split(r"[,;!]|: (?!done|finished)| [-–—] | (?:so|and now) ", words):
            fitting = [report for place in named if (report := _report(clause.strip(), titles[place], place))]
            if len(fitting) == 1:
                yield fitting[0]


def _sentences(message: str) -> list[str]:
    """The middle of a long message is mostly pasted, and so may its ends be."""
    said = "" if text.is_long(text.prose(message)) else own.spoken(message)
    return [each for each in text.sentences(said) if not re.search(rf'\?\W*$|["“{own.GAP}]', each)]


def _goal(sentence: str, now: datetime) -> Stated | None:
    sentence = sentence.rstrip(".! ")
    for form, needs_date in _FORMS:
        if not (found := text.compiled(f"(?i){_OPENER}{form}").fullmatch(sentence)):
            continue
        what, due = _dated(_REASON.split(found["what"])[0].strip(), now)
        if when := _REASON.split(found["when"] or "")[0]:
            due = deadlines.read(when, now) or due
            if due is None and text.find(rf"now|today|{_NO_GOAL}", text.plain(when)):
                return None
        is_lasting = not needs_date if due is None else due.date() > now.astimezone().date()
        if is_lasting and FEWEST_WORDS <= len(what.split()) <= MOST_WORDS and not text.find(_NO_GOAL, text.plain(what)):
            return Stated(what[0].upper() + what[1:], due)
    return None


def _dated(what: str, now: datetime) -> tuple[str, datetime | None]:
    """Take a deadline off the end."""
    words = what.split()
    for start in range(max(1, len(words) - DATE_WORDS), len(words)):
        if re.fullmatch(r"by|before|within|in|this|next|today|tonight|tomorrow", words[start].lower()):
            due = deadlines.read(" ".join(words[start:]), now)
            if due and re.search(_TAKES_A_DATE, " ".join(words[:start]).lower()):
                break
            if due and not (words[start].lower() == "in" and (due - now).days > 366):
                return " ".join(words[:start]).rstrip(","), due
    return what, None


def _report(clause: str, title: str, place: int) -> Report | None:
    verb, _, rest = title.lower().partition(" ")
    whole, about = content(title), content(rest) or content(verb)
    share = re.search(rf"\b(?:{_SHARE})(?: (?:done|finished|completed?|there))?", clause)
    ending = rf"\b(?:{_ENDED}|{_DROPPED})\b|\b(?:is|are|went) (?:live|out)\W*$"
    said = content(re.sub(ending, "", clause.replace(share[0], "") if share else clause))
    if said - whole - content(_FILLER) or not said & about or len(said & whole) < NAMED_SHARE * len(whole):
        return None
    if share:
        is_progress = text.find(f"{_ENDED}|through|there", clause)
        return Report(place, "progress", int(share["percent"] or 50) / 100) if is_progress else None
    # An order such as "complete the migration" has no subject.
    if re.match(r"complete\b|(?:please|lets)\b", clause):
        return None
    forms = [
        word for word in re.findall(r"\w+", clause) if word != verb and content(word) and content(word) == content(verb)
    ]
    # The past of "cut" and its like shows only in the "have".
    is_perfect = re.search(rf"\b(?:ive|weve|(?:i|we) have) (?:finally |just |now )?{re.escape(verb)}\b", clause)
    if is_perfect or any(word.endswith("ed") or word in BASE_FORMS for word in forms):
        return Report(place, "done")
    if text.find(_DROPPED, clause):
        return Report(place, "dropped")
    return Report(place, "done") if re.search(ending, clause) else None
