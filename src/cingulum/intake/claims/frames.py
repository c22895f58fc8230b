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
    if verb in ("stop", "quit", "give up") and rest and (action := grammar.VERB_FORMS.get(rest[0].text)):
        if action[1] == "ing":
            return action[0], outline(rest[1:]), not denied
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
