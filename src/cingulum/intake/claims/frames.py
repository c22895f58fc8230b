"""Two claims laid side by side: the frame that they share, and the slot in which they differ."""

from typing import NamedTuple

from cingulum.intake.claims import grammar
from cingulum.intake.claims.meanings import KINDS, LIKING, OPPOSITE_STATES, OPPOSITE_VERBS
from cingulum.intake.claims.reading import Claim
from cingulum.intake.claims.words import VALUES, Word, Words, keys


class Slot(NamedTuple):
    before: Words
    old: Words
    new: Words
    after: Words


def outline(words: Words) -> tuple[str, ...]:
    return tuple(word.key for word in _telling(words))


def _telling(words: Words) -> Words:
    return tuple(word for word in words if word.text not in grammar.ARTICLES and word.text not in (",", "our", "any"))


def slot(old: Words, new: Words) -> Slot:
    """What is left of two phrases once their common start and end are set aside."""
    old, new = _telling(old), _telling(new)
    shortest = min(len(old), len(new))
    start = end = 0
    while start < shortest and old[start].key == new[start].key:
        start += 1
    while start + end < shortest and old[-1 - end].key == new[-1 - end].key:
        end += 1
    return Slot(old[:start], old[start : len(old) - end], new[start : len(new) - end], old[len(old) - end :])


def same_subject(old: Claim, new: Claim) -> bool:
    return outline(old.subject) == outline(new.subject)


def same_verb(old: Claim, new: Claim) -> bool:
    a, b = old.verb, new.verb
    return bool(a.base) and (a.base, a.passive, a.negated, a.modal) == (b.base, b.passive, b.negated, b.modal)


def stance(claim: Claim) -> tuple[str, tuple[str, ...], bool]:
    """The verb and the rest in their positive form, and whether the claim denies them."""
    verb, rest, denied = claim.verb.base, claim.rest, claim.verb.negated
    action, ending = grammar.VERB_FORMS.get(rest[0].text, ("", "")) if rest else ("", "")
    if verb in ("stop", "quit", "give up") and ending == "ing":
        return action, outline(rest[1:]), not denied
    if verb in OPPOSITE_VERBS:
        verb, denied = OPPOSITE_VERBS[verb], not denied
    if verb == "be" and rest and rest[0].text in OPPOSITE_STATES.keys() | OPPOSITE_STATES.values():
        state = rest[0].text
        # "On" and "off" are states only with no object: "off Mondays" does not deny "on Mondays".
        if len(rest) == 1 or rest[1].text in grammar.PREPOSITIONS:
            return verb, (OPPOSITE_STATES.get(state, state), *outline(rest[1:])), denied != (state in OPPOSITE_STATES)
    return "like" if verb in LIKING else verb, outline(rest), denied


def shape(words: Words) -> tuple[str, ...] | None:
    """What sort of value a phrase is, with its unit. None unless it is a value and little else."""
    if not any(word.kind in VALUES for word in words):
        return None
    return tuple(map(_shape_of, _telling(words)))


def _shape_of(word: Word) -> str:
    return word.kind if word.kind in VALUES else grammar.DIMENSIONS.get(word.text, word.key)


def kinds(words: Words) -> frozenset[int]:
    return frozenset(KINDS[key] for key in keys(words) if key in KINDS)


def could_be_equal(old: Words, new: Words) -> bool:
    """Two figures of one shape that may be one value: 3pm and 15:00, March and 3 March, 60 seconds and 1 minute."""
    a, b = (next(word for word in words if word.kind in VALUES) for words in (old, new))
    if a.kind == "time":
        (hour, rest), (other_hour, other_rest) = a.text.split(":"), b.text.split(":")
        halves_agree = len({rest[2:], other_rest[2:]} - {""}) < 2
        return (int(hour) % 12, rest[:2]) == (int(other_hour) % 12, other_rest[:2]) and halves_agree
    if a.kind == "date" and (" " in a.text) != (" " in b.text):
        return True
    parts = sorted((set(word.text.split()) for word in (a, b)), key=len)
    short, long = sorted((a.text.lstrip("v"), b.text.lstrip("v")), key=len)
    if old[-1].text != new[-1].text and old[-1].kind == "plain":
        return _amount(a, old[-1]) == _amount(b, new[-1])
    return parts[0] <= parts[1] or f"{long}.".startswith(f"{short}.")


def _amount(number: Word, unit: Word) -> float | None:
    """To two figures, since a gigabyte is 1000 or 1024 megabytes."""
    if not number.text.replace(".", "", 1).isdecimal():
        return None
    return float(f"{float(number.text) * grammar.UNIT_SIZES.get(unit.text, 1):.2g}")
