"""Weaker evidence that a newer claim ends an older one. A wrong yes only links two memories, the newer first."""

from cingulum.intake.claims import grammar
from cingulum.intake.claims.frames import kinds, outline, same_subject, same_verb, shape, slot, stance
from cingulum.intake.claims.meanings import BEGINNING, IN_CHARGE, MANY_VALUES, SEVERAL, STATES
from cingulum.intake.claims.reading import Claim
from cingulum.intake.claims.words import VALUES, key_of, keys

# Least cosines, by how much the words already say: nearly all, some, or nothing.
FAINT_COSINE = 0.3
CLOSE_COSINE = 0.5
VERY_CLOSE_COSINE = 0.65


def may_replace(old: Claim, new: Claim, cosine: float | None) -> bool:
    if new.adds or old.asks or new.asks or _about_different_things(old, new):
        return False
    if old.happened and not old.changes and not new.cues and not _same_frame(old, new):
        return False
    if new.cues or new.changes or new.rejected:
        if _change_bears_on(old, new, _closeness(old, new, cosine)):
            return True
    return _conflicts(old, new, _closeness(old, new, cosine))


def _closeness(old: Claim, new: Claim, cosine: float | None) -> float:
    """With no embedder, shared words stand in for the cosine, on about its scale."""
    if cosine is not None:
        return cosine
    shared = len(old.topic & new.topic) / max(1, min(len(old.topic), len(new.topic)))
    return FAINT_COSINE + shared * (VERY_CLOSE_COSINE - FAINT_COSINE + 0.05)


def _same_frame(old: Claim, new: Claim) -> bool:
    return same_subject(old, new) and stance(old)[:2] == stance(new)[:2]


def _about_different_things(old: Claim, new: Claim) -> bool:
    """The subjects have one noun and different modifiers or numbers: the read timeout, the connect timeout."""
    differing = slot(old.subject, new.subject)
    a, b = keys(differing.old), keys(differing.new)
    if not (a and b) or a <= new.content or b <= old.content:
        return False
    numbered = all(any(word.kind in ("number", "code") for word in side) for side in (differing.old, differing.new))
    return numbered or bool(keys(differing.after) or keys(differing.before))


def _change_bears_on(old: Claim, new: Claim, closeness: float) -> bool:
    said = new.content | keys(new.rejected) | {key_of(new.verb.base)}
    subject = keys(old.subject)
    shared = old.topic & said
    about_subject = subject <= said if subject else (old.person == "i") == (new.person == "i")
    rivals = bool(kinds(old.words) & kinds(new.words + new.rejected))
    themed = bool(old.themes & new.themes)
    if new.verb.base in BEGINNING and not new.cues:
        return about_subject and (themed or bool(shared - subject)) and closeness >= FAINT_COSINE
    if old.verb.base in MANY_VALUES and same_verb(old, new) and same_subject(old, new) and not new.rejected:
        return bool(old.values and new.values) and bool(shared - subject - {key_of(old.verb.base)})
    if about_subject and keys(new.subject) <= old.content | {key_of(old.verb.base)}:
        valued = bool({word.kind for word in old.values} & {word.kind for word in new.values})
        if rivals or themed or shared - subject or (subject and valued):
            return closeness >= FAINT_COSINE
        return closeness >= CLOSE_COSINE
    if keys(old.rest) and keys(old.rest) <= said:
        return closeness >= CLOSE_COSINE
    return closeness >= (CLOSE_COSINE if shared and (rivals or themed or len(shared) > 1) else VERY_CLOSE_COSINE)


def _conflicts(old: Claim, new: Claim, closeness: float) -> bool:
    """No sign of change, but the two seem to fill one place differently."""
    if not (old.verb.base and new.verb.base):
        changed = slot(old.words, new.words)
        return bool(keys(changed.before)) and bool(shape(changed.old)) and shape(changed.old) == shape(changed.new)
    if not same_subject(old, new):
        return _rival_holders(old, new) or _restates_value(old, new, closeness)
    if _same_frame(old, new):
        return stance(old)[2] != stance(new)[2]
    if new.happened:
        return False
    if not same_verb(old, new):
        return _restates_value(old, new, closeness)
    changed = slot(old.rest, new.rest)
    if not (changed.old and changed.new) or old.verb.negated:
        return False
    if old.subject and old.subject[-1].key in SEVERAL and old.verb.base in ("be", "call") and not old.values:
        return False
    if shape(changed.old) and shape(changed.old) == shape(changed.new):
        return True
    if old.verb.base in MANY_VALUES or (changed.before and changed.before[0].text in ("allergic", "interested")):
        return False
    if any(word.text in grammar.PREPOSITIONS for word in changed.old + changed.new):
        return _restates_value(old, new, closeness)
    if kinds(changed.old) or kinds(changed.new):
        return kinds(changed.old) == kinds(changed.new) or closeness >= VERY_CLOSE_COSINE
    return closeness >= CLOSE_COSINE


def _rival_holders(old: Claim, new: Claim) -> bool:
    if not same_verb(old, new) or not old.rest or outline(old.rest) != outline(new.rest) or new.happened:
        return False
    if old.verb.base == "be":
        return old.rest[0].text in ("the", "my", "our") and old.rest[-1].key not in SEVERAL
    return old.verb.base in IN_CHARGE and old.rest[0].text not in grammar.PREPOSITIONS | {"a", "an"}


def _restates_value(old: Claim, new: Claim, closeness: float) -> bool:
    """One topic in other words, with another figure or the opposite sign."""
    if closeness < VERY_CLOSE_COSINE or new.happened:
        return False
    nested = old.topic <= new.topic or new.topic <= old.topic
    figures = [{word.key for word in claim.words if word.kind in VALUES} for claim in (old, new)]
    if all(figures) and figures[0] != figures[1]:
        return nested
    states = all(claim.rest and claim.rest[0].text in STATES for claim in (old, new))
    return (nested or states) and stance(old)[2] != stance(new)[2]
