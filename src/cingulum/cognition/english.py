"""Closed classes of English words."""

import re

FUNCTION_WORDS = frozenset(
    """
    a about above after again all also am an and any are as at be because been before being below between both but by
    can could d did didn do does doesn doing don during each for from further had has have having he her here hers
    herself him himself his how i if in into is isn it its itself just ll m may me might more most my myself nor of on
    once only or other our ours out over own please re s same shall she should so some such t than that the their
    theirs them themselves then there these they this those through to too under until up us ve very was wasn we were
    what when where which while who whom whose why will with would you your yours yourself
    """.split()  # noqa: SIM905
)

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
)
ONE_TO_TWELVE = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")

# A stemmer cannot see that "bought" is "buy". Forms that are also common nouns ("left", "saw", "bit") are left out.
_IRREGULAR = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
    child children, choose chose chosen, come came, deal dealt, draw drew drawn, drink drank drunk, drive drove driven,
    eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown,
    forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go went gone goes, grow grew grown,
    hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known, lead led, learn learnt, lend lent,
    lose lost, make made, man men, mean meant, meet met, pay paid, ride rode ridden, run ran, say said, see seen,
    seek sought, sell sold, send sent, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent,
    stand stood, steal stole stolen, swim swam, take took taken, teach taught, tell told, think thought,
    throw threw thrown, understand understood, wake woke, wear wore worn, win won, woman women, write wrote written
"""
BASE_FORMS = {form: forms[0] for forms in map(str.split, _IRREGULAR.split(",")) for form in forms[1:]}


_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]+(?=[\s.,!?]|$)")
# Words that other languages do not share.
_ONLY_ENGLISH = frozenset(word for word in FUNCTION_WORDS if len(word) > 2) | {"is", "to", "of", "it", "we", "my", "on"}
# English prose this long, with no function word in it, is rare.
_TELLING_WORDS = 8


def unlike_english(text: str) -> bool:
    """Mostly in another script, or prose with none of English's small words. Code is neither."""
    opening = text[:300].lower()
    if not opening.isascii() and sum(each > "\u036f" and each.isalpha() for each in opening) > len(opening) / 3:
        return True
    if not _ONLY_ENGLISH.isdisjoint(chunks := opening.split()):
        return False
    return len(_PLAIN_WORD.findall(opening)) >= max(_TELLING_WORDS, 0.8 * len(chunks))
