"""What later messages say of an intention: it is done, unwanted, welcome, or for another time."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from cingulum.attention.protocol import Moment
from cingulum.attention.reach import Reach
from cingulum.cognition import upcoming
from cingulum.cognition.cues import own
from cingulum.errors import InvalidInput
from cingulum.mind.intentions import cues
from cingulum.mind.intentions.entries import CANCELLED, DONE, RAISED, Intention
from cingulum.mind.intentions.hearing import FILLER
from cingulum.mind.intentions.leaning import Leaning
from cingulum.mind.intentions.subject import NAME, Intentions

# To pass over a remark says less than to refuse it.
IGNORED_WEIGHT = 0.3
# The share of a promise's words with which a message speaks of it, and with which it reports it kept.
SPEAKS_OF, REPORTS = 0.3, 0.7
READ_CHARACTERS = 300

_ANSWERS = {
    "dismissed": r"\b(?:(?:stop|quit|don'?t|do not|no need to) (?:remind|nag|ask|bring)\w*|never ?mind|drop it"
    r"|forget (?:about )?(?:it|that)|(?:not|no longer) (?:relevant|needed)|don'?t care|didn'?t ask"
    r"|cancel (?:it|that))\b",
    "later": r"\b(?:not (?:right )?now|snooze|(?:remind|ask|ping) me (?:again(?! (?:how|wh))|later))\b",
    "done": rf"^{FILLER}(?:(?:it's|that's|all|i|i've|already) )*"
    r"(?:done|(?:did|sent) (?:it|that|them)|sorted|handled)\b",
    "taken": r"\b(?:for (?:the )?(?:remind\w+|nudge|asking)|good (?:catch|call)|(?:almost|nearly|i'd) forgot\w*"
    r"|will do|thanks?|thank you)\b",
}
_PAST = r"\b(?:already|sent|went|was|did|had|got|done|told|paid|made|wrote|gave|\w{2,}[^e]ed)\b"
_NOT_YET = r"\b(?:not|yet|will|before|should|forgot|need|to \w+ (?:the|my))\b|n't\b|'ll\b|\?"
_PROMISING = r"(?i)\b(?:i'll|i will|i promised|i have to|i need to|tell you|let you know|keep you posted|report back)\b"


def take(reach: Reach, ids: Sequence[str], moment: Moment, asks_again: bool) -> list[Intention]:
    """Learn from the message after some were raised. Gives those that it put off."""
    ledger, said, put_off = reach.ledger(Intention), _opening(moment), []
    if not (raised := [each for id in ids for each in ledger.find(id=id, state=RAISED)]):
        return []
    answer = "later" if asks_again else next((name for name, words in _ANSWERS.items() if re.search(words, said)), "")
    spoken_of = [each for each in raised if cues.overlap(_matter(each, moment.now), said) >= SPEAKS_OF]
    is_taken = answer != "dismissed" and bool(answer or spoken_of)
    for each in spoken_of or raised:
        reach.desk.churn.heeded(NAME, obeyed=is_taken)
        if answer == "later":
            until = upcoming.find(said, moment.now)
            named = [(until.at if until.timed else until.at.date()).isoformat()] if until else []
            with suppress(InvalidInput):  # The time has passed.
                put_off.append(reach.part(Intentions).snooze(each.id, *named, origin="person"))
            continue
        if answer in ("done", "dismissed"):
            ledger.put(replace(each, state=DONE if answer == "done" else CANCELLED))
        if each.is_inferred:
            Leaning(reach, NAME).learn(welcome=is_taken, weight=1.0 if is_taken or answer else IGNORED_WEIGHT)
    return put_off


def close_if_agreed(reach: Reach, intention: Intention, moment: Moment) -> bool:
    """Only a yes in the next message confirms what an agent claimed of the user's reminder."""
    if not (intention.claimed_as and intention.claimed_in == moment.session):
        return False
    is_agreed = own.assents(moment.message)
    reach.ledger(Intention).change(
        intention.id,
        lambda it: replace(it, state=intention.claimed_as, claimed_as="") if is_agreed else replace(it, claimed_in=""),
    )
    return is_agreed


def close_if_kept(reach: Reach, intention: Intention, moment: Moment) -> bool:
    """A report such as "I sent Sam the figures" closes the loop. What was asked for is closed only by hand."""
    if not (intention.is_inferred and intention.due and re.search(_PAST, said := _opening(moment))):
        return False
    if re.search(_NOT_YET, said) or not cues.overlap(intention.text, said):
        return False
    if is_kept := cues.overlap(_matter(intention, intention.at), said) >= REPORTS:
        reach.ledger(Intention).change(intention.id, lambda it: replace(it, state=DONE))
    return is_kept


def _opening(moment: Moment) -> str:
    return moment.message[:READ_CHARACTERS].replace("’", "'").lower()


def _matter(intention: Intention, now: datetime) -> str:
    """Its words without the promising and the time."""
    found = upcoming.find(intention.text, now)
    return re.sub(_PROMISING, "", found.rest if found else intention.text)
