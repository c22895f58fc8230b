"""What a sentence says of its speaker: a taste, a wish, what they know, or how they feel."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from cingulum.cognition.cues import standing
from cingulum.cognition.cues.text import either, find, plain
from cingulum.mind.own_words import content, stated

Sort = Literal["taste", "wish", "knowledge", "mood"]

# A longer sentence would take a quarter of the budget, and is seldom about one thing.
MOST_CHARACTERS = 320

_HOW = (
    r"(?: (?:\w+ly|also|just|still|now|always|often|much|very|quite|do|so|too|rather|pretty|kind of|a bit|somewhat"
    r"|tend to|try to|no longer|not|never|dont|do not|doesnt|does not)){0,3}"
)
_I = rf"i{_HOW}"
_AM = rf"(?:im|{_I} (?:am|is)|(?:ive|i have|i has){_HOW} (?:been|become|gone)){_HOW}"
_HAVE = rf"(?:ive(?: got)?|{_I} (?:have|has)(?: got| developed)?)"
_SOME = r"(?: [\w-]+,?){0,4}?"
_NEVER = r"(?:dont|do not|doesnt|does not|never|cant|cannot|can not|wont|will not|no longer|rarely|seldom)"
_HABITS = (
    r"(?:eat|drink|wear|buy|watch|read|listen|play|drive|fly|travel|ride|shop|stay|cook|smoke|consume|purchase|swim"
    r"|exercise|support|book|tolerate|digest|afford)s?"
)
_LIKES = (
    r"(?:prefer|favou?r|like|love|adore|enjoy|hate|dislike|detest|despise|loathe|abhor|avoid|boycott|value"
    r"|prioriti[sz]e|appreciate|refuse|insist|swear by|steer clear|stay away|gravitate"
    r"|lean towards?|care (?:about|for))s?"
)
_FEELINGS = either(
    r"stressed|exhausted|overwhelmed|frustrated|anxious|furious|angry|upset|sad|depressed|miserable|burn(?:t|ed) out",
    r"worried(?! that)|nervous|fed up|heartbroken|devastated|drained|shattered|panicking|lonely|grieving|tired(?! of)",
    r"thrilled|elated|ecstatic|overjoyed|relieved|over the moon|in an? \w+ mood",
)
_SKILLED = (
    r"(?:beginner|novice|newbie|noob|newcomer|expert|veteran|specialist|amateur|(?:senior|junior|experienced)(?= \w))"
)
_SORTS: dict[Sort, str] = {
    "mood": rf"(?:{_AM}(?: feeling{_HOW})?|{_I} feels?{_HOW}) {_FEELINGS}"
    rf"|(?:{_AM} feeling|{_I} feels?){_HOW} (?:down|low|awful|terrible|great|better|fine|calm\w*)(?: now| today|\W*$)"
    r"|(?:im having|ive had|i had) an? (?:\w+ )?(?:rough|terrible|awful|horrible|bad) (?:day|week|night|morning)",
    "knowledge": either(
        rf"{_AM} (?:(?:brand )?new to|(?:un)?familiar with|(?:in)?experienced|fluent|proficient|rusty|well[- ]versed)",
        rf"{_AM} (?:an?{_SOME} {_SKILLED}|(?:still )?learning(?! that)|(?:good|bad|terrible|hopeless) (?:at|with))",
        rf"{_HAVE}{_SOME} (?:experience|background|phd|degree) (?:in|with|of)",
        r"(?:ive|i have|i has) never (?:used|written|touched|studied|programmed|coded|worked with)",
        r"(?:ive|i have|i has) (?:been \w+ing|used|written|taught|worked \w+) .* for (?:\w+ ){0,2}(?:years|decades?)",
        rf"{_I} (?:knows? (?:nothing|little|a lot|much|anything) about|started learning|speaks?(?! (?:to|with)))",
        rf"{_I} knows?{_SOME} (?:well|inside out)",
    ),
    "taste": either(
        rf"{_I} {_LIKES}|(?:id|i would){_HOW} (?:rather|prefer)|i (?:cant|cannot) (?:stand|bear|handle|abide)",
        rf"{_I} (?:{_NEVER}|(?:will |can )?only|always|usually|exclusively|mostly)(?: \w+ly| ever)? {_HABITS}",
        rf"{_I} (?:only|always|never|exclusively|refuses? to) (?:use|want|choose|go|take|work|consider)s?",
        rf"{_I} (?:follow|keep|adhere to|stick to|eat|maintain|observe)s?{_SOME} (?:diet|kosher|halal|lifestyle"
        r"|budget)",
        rf"{_I} (?:learn|work|study|focus|concentrate)s? (?:best|better)",
        rf"{_I} (?:suffers? from|struggles? with|thrives?)",
        rf"{_I} gets?{_SOME} (?:\w*sick\w*|migraines|nause\w+|claustrophobic|bored)",
        rf"{_I} finds? .*\b(?:boring|dull|tedious|distracting|annoying|overwhelming|stressful"
        r"|un\w+(?:ing|able|ant|ul))",
        rf"{_AM} (?:an? )?(?:[\w-]+ )?(?:vegan|vegetarian|pescatarian|teetotal\w*|co?eliac|diabetic|pregnant|sober"
        r"|colou?r-?blind|dyslexic|left-handed|asthmatic|\w+phobic|intolerant|allergic|\w+-free|fan|enthusiast|lover)",
        rf"{_AM} (?:(?:afraid|scared|terrified|fond) of|(?:sensitive|averse|opposed|prone|committed|partial) to"
        rf"|into(?! the)|(?:un)?interested in|keen on|passionate about|uncomfortable|against"
        rf"|on an?{_SOME} (?:diet|budget))",
        rf"{_HAVE}{_SOME} (?:allerg\w+|intoleran\w+|aversion|\w*phobia|fear of|preference|dislike|distaste|sensitiv\w+"
        r"|interest in|passion for|disease|disorder|injury|asthma|diabetes|arthritis|chronic|sweet tooth"
        r"|(?:dry|oily|combination) skin|bad (?:knee|back|hip)s?|mobility)|i uses? a wheelchair",
        r"my (?:least |all-time )?(?:favou?rite|preferred|go-to)|(?:ive|i have|i) (?:given up|gave up|gone off|quit)",
        r"i stopped (?:eating|drinking|\w+ing(?= .* (?:ago|for good)))",
        rf"{_I} {_HABITS}(?= \w.* (?:again|now|these days))",
        rf"{_I} (?:needs?|requires?){_SOME} (?:wheelchair|step-free|\w+-free)|i (?:dont|do not) want any(?= .* in my)",
        # The second verb of a sentence has the first one's subject.
        rf"(?:i|im) [^.]* (?:and|but){_HOW} (?:prefer|avoid|dislike|hate|refuse|{_NEVER} {_HABITS}|will only)",
    ),
    "wish": either(
        r"my (?:\w+ )?(?:goal|dream|ambition|aim|resolution)(?: \w+){0,2} is|(?:ive|i have) always wanted",
        rf"{_AM} (?:saving (?:up )?for|training for|trying to (?:lose|gain|cut|quit|eat|save|reduce|avoid|become))",
        rf"{_I} (?:dreams? of|aspires? to|hopes? to)",
        rf"(?:{_I} (?:want|plan)s?|id (?:love|like)) to .*\b(?:some ?day|one day|(?:this|next) year|eventually|retire)",
    ),
}
# What may come first. Anything else, such as "she said" or "if", makes the words another's or unreal.
_OPENING = (
    r"(?:^|[,;:] |^(?:\w+ ){1,2}?(?<=ly )|\b(?:and|but|because|since|as|so) |^(?:also|oh|well|btw|fyi|now|these days) )"
)
_REPORTED = (
    r"said|says|wrote|writes|told|tells|asked|asks|claims?|thinks?|replied|goes|was like|quote|if|unless|whether"
)
# These are about the conversation or the work in hand.
_IN_HAND = (
    r"^ (?:(?:to|of|on|in|with|about|using|seeing) )?"
    r"(?:this|that|these|those|it(?! when)|them|you|your|how|what|where|option|here|to (?:know|ask|hear))\b"
    r"|^ the (?:\w+ ){0,2}(?:one|idea|approach|option|plan|version|suggestion|answer|help|fix|change|first|second)\b"
    r"|^ the \w+\W*$"
)
# So is a clause that points at something, or names a part of something that both can see.
_POINTS = (
    r"^[^,;]*?\b(?:here|above|below|(?:on|in|of|for|from|at|inside) (?:this|that|these|those)"
    r"(?! (?:reason|matter|kind|sort|type|age|stage|point|order)s?\b))\b"
    r"|^ the (?:[\w-]+ ){1,2}(?:on|in|at|you|we) (?:the|our|your|\w+ed)\b|^ the [\w -]*(?:`|\w[._]\w)"
)
# So is one that is the reason for an order to change the thing. "Leave them out" only says how to honour it.
_ORDERS_A_CHANGE = (
    r"(?:^\W+|[,;:—–] ?| - )(?:(?:so|please|just|lets|(?:can|could) you) )*"
    r"(?!(?:remember|note|keep|bear|mind|avoid|skip|leave|omit|exclude|and|but|as|so|since|because|if|when|though|although"
    r"|for|with|in|to|of|about|like|even|not|is|was|does|love|hate|find|\w+(?:ing|ly|ed))\b)"
    r"[\w-]+ (?:it|that|this|them|these|those)\b(?! (?:is|was|are|makes?|gives?)\b)"
)
_CHANGED = r"no longer|any ?more|these days|nowadays|now|again|stopped|given up|gave up|gone off|quit|changed my mind"
_AGAINST = either(
    _NEVER,
    r"not|no|(?:hate|dislike|detest|despise|loathe|abhor|avoid|refuse)s?|aversion",
    r"stopped|given up|gave up|gone off|quit",
)
_STANCE_WORDS = """
    prefer preference favourite favorite like love adore enjoy hate dislike detest despise loathe abhor avoid refuse
    stand cannot cant dont doesnt never not no longer anymore always usually really absolutely strongly actually
    honestly much now days nowadays stopped given gave gone off quit changed mind fan big huge rather strong aversion
    user im ive id new beginner novice newbie expert experienced experience familiar unfamiliar fluent proficient
    rusty learning know nothing little lot well years used written complete total totally completely quite pretty
    still way btw fyi
"""
_THE_USER = re.compile(r"^(?:the )?user(s)?\b")
# A memory often leaves its subject out.
_BARE_VERB = rf"^(?:(?:\w+ly|always|never|only) )?(?:{_LIKES}(?<=s)|is|has|doesnt|does not|cannot|cant|wants|knows)"
_BARE_STATE = r"^(?:allergic|vegan|vegetarian|new to|afraid of|fluent)"


class Statement(NamedTuple):
    sort: Sort
    text: str


class Stance(NamedTuple):
    """`topic` holds the stems of what it is about, and `changed` is whether it tells of a change."""

    topic: frozenset[str]
    against: bool
    changed: bool


def in_message(message: str) -> list[Statement]:
    if not re.search(r"\b(?:i|im|ive|my)\b", message, re.IGNORECASE):
        return []
    found = [Statement(sort, each) for each in stated(message) if (sort := _sort(each, plain(each)))]
    return [each for each in found if each.sort != "taste" or not _leads_to_an_order(each.text, message)]


def in_memory(title: str) -> list[Statement]:
    words = _THE_USER.sub(lambda user: "my" if user[1] else "i", plain(title))
    subject = "i " if find(_BARE_VERB, words) else "im " if find(_BARE_STATE, words) else ""
    words = f"my {words}" if words.startswith("favo") else subject + words
    return [Statement(sort, title)] if (sort := _sort(title, words)) else []


@lru_cache(maxsize=4096)
def stance(text: str) -> Stance:
    words = plain(text)
    return Stance(content(text) - content(_STANCE_WORDS), bool(find(_AGAINST, words)), bool(find(_CHANGED, words)))


def things(text: str) -> frozenset[str]:
    """Its topic without what is done with it: "meat" of "I don't eat meat"."""
    return stance(text).topic - content(_HABITS) or stance(text).topic


def _leads_to_an_order(clause: str, message: str) -> bool:
    after = plain(message.partition(clause)[2][:MOST_CHARACTERS])
    return bool(re.search(_ORDERS_A_CHANGE, plain(clause)) or re.match(_ORDERS_A_CHANGE, f". {after}"))


def _sort(text: str, words: str) -> Sort | None:
    if len(text) > MOST_CHARACTERS:
        return None
    for sort, pattern in _SORTS.items():
        if not (match := re.search(rf"{_OPENING}(?:{pattern})(?!\w)", words)):
            continue
        if find(_REPORTED, words[: match.start()]):
            return None
        if sort == "mood":
            return sort
        is_passing = sort == "taste" and find(standing.PASSING, words)
        is_in_hand = re.search(f"{_IN_HAND}|{_POINTS}", words[match.end() :])
        return None if is_passing or is_in_hand or not stance(text).topic else sort
    return None
