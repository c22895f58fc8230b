"""A newer claim says that something changed. Is that something what an older claim speaks of?"""

from cingulum.intake.claims import grammar
from cingulum.intake.claims.frames import kinds, same_subject, slot
from cingulum.intake.claims.meanings import BEGINNING, CHANGING, ENDING, HOLDING, LASTING_ROLES, MANY_VALUES, SEVERAL
from cingulum.intake.claims.reading import Claim
from cingulum.intake.claims.words import keys

# Least cosines. The more the words say for themselves, the less is asked of the embedder.
FAINT_COSINE = 0.2
LOOSE_COSINE = 0.33
CLOSE_COSINE = 0.45
FAIRLY_CLOSE_COSINE = 0.53
VERY_CLOSE_COSINE = 0.65
NEVER = 2.0


def cosine_needed(old: Claim, new: Claim) -> float:
    if old.changes and new.changes and _separate_changes(old, new):
        return NEVER
    subject, changed = keys(old.subject), what_changed(new)
    if changed and changed.isdisjoint(old.said):
        return _with_unmentioned_thing(old, new)
    if subject and subject <= _mentioned(new):
        return _with_subject_named(old, new)
    if not subject and not keys(new.subject):
        return _between_speakers(old, new)
    return _with_other_subject(old, new)


def what_changed(claim: Claim) -> frozenset[str]:
    """The subject, or in "we moved the wiki to Notion" the object."""
    moves_object = claim.verb.base in CHANGING and len(_object(claim)) < len(keys(claim.rest))
    return keys(claim.subject) or (_object(claim) if moves_object else frozenset())


def _mentioned(claim: Claim) -> frozenset[str]:
    # "We migrated CI" is not about migrations.
    return (claim.content if claim.changes else claim.said) | keys(claim.rejected)


def two_people(old: Claim, new: Claim) -> bool:
    named = (len(each.subject) == 1 and each.subject[0].kind != "small" for each in (old, new))
    return all(named) and not same_subject(old, new)


def _shared(old: Claim, new: Claim) -> frozenset[str]:
    return old.topic & _mentioned(new)


def _themed(old: Claim, new: Claim) -> bool:
    return bool(old.themes & new.themes or kinds(old.words) & kinds(new.words + new.rejected))


def _valued(old: Claim, new: Claim) -> bool:
    return not {word.kind for word in old.values}.isdisjoint(word.kind for word in new.values)


def _with_subject_named(old: Claim, new: Claim) -> float:
    subject = keys(old.subject)
    if subject < keys(new.subject) and not keys(new.subject) <= old.said and not _themed(old, new):
        # "The mobile team" is not "the team".
        return CLOSE_COSINE if _valued(old, new) else VERY_CLOSE_COSINE
    if _themed(old, new) or _valued(old, new) or _shared(old, new) - subject:
        return FAINT_COSINE
    if kinds(old.rest) and kinds(new.rest):
        return NEVER
    if new.changes and new.verb.base in CHANGING:
        return LOOSE_COSINE if old.verb.base not in MANY_VALUES else CLOSE_COSINE
    if new.verb.base in BEGINNING:
        return FAIRLY_CLOSE_COSINE
    if not (new.changes or new.verb.negated or "be" in (old.verb.base, new.verb.base)):
        return VERY_CLOSE_COSINE if subject <= keys(new.subject) else LOOSE_COSINE
    return CLOSE_COSINE


def _between_speakers(old: Claim, new: Claim) -> float:
    """Both subjects are "I" or "we", or left out."""
    if {old.person, new.person} == {"i", "we"} and not _themed(old, new):
        return VERY_CLOSE_COSINE
    shared = _shared(old, new)
    objects = shared & old.content
    if new.verb.base in ENDING or new.verb.negated or (shared and old.verb.base in MANY_VALUES and not objects):
        # To give up one thing says nothing of another.
        named = objects or (shared and not keys(old.rest)) or (_themed(old, new) and not shared)
        return FAINT_COSINE if named else VERY_CLOSE_COSINE if not shared else NEVER
    if _themed(old, new):
        return FAINT_COSINE
    if objects:
        return FAINT_COSINE if len(shared) * 2 >= len(old.topic) else CLOSE_COSINE
    if shared and old.verb.base not in MANY_VALUES:
        return FAINT_COSINE if _valued(old, new) or old.verb.base in HOLDING else CLOSE_COSINE
    return CLOSE_COSINE if new.verb.base in CHANGING or not new.changes else VERY_CLOSE_COSINE


def _with_unmentioned_thing(old: Claim, new: Claim) -> float:
    """The older does not name what changed, so that must be a new holder, or another word for the same thing."""
    rest, subject = keys(old.rest), keys(old.subject)
    if rest and rest <= _mentioned(new):
        one_of_many = old.rest[0].text in ("a", "an") and not new.changes
        return NEVER if one_of_many else LOOSE_COSINE if new.verb.base in CHANGING | ENDING else CLOSE_COSINE
    if subject and subject <= _mentioned(new):
        role = new.verb.base in CHANGING | {"be"} or len(subject) > 1 or _themed(old, new) or _valued(old, new)
        return LOOSE_COSINE if role else VERY_CLOSE_COSINE
    if old.person == new.person != "" and (_themed(old, new) or _valued(old, new)):
        relative = not (SEVERAL | LASTING_ROLES).isdisjoint(subject | keys(new.subject))
        return NEVER if relative else FAINT_COSINE if old.themes & new.themes else CLOSE_COSINE
    if len(_shared(old, new)) > 1 and not two_people(old, new):
        return CLOSE_COSINE
    return NEVER if subject else VERY_CLOSE_COSINE


def _with_other_subject(old: Claim, new: Claim) -> float:
    subject, shared = keys(old.subject), _shared(old, new)
    if keys(old.rest) and keys(old.rest) <= _mentioned(new):
        # Another holder for the same post, or the end of the thing that was used.
        posted = old.verb.base == "be" and keys(old.rest) == keys(new.subject)
        return FAINT_COSINE if posted else LOOSE_COSINE if new.verb.base in CHANGING | ENDING else CLOSE_COSINE
    if subject and subject.isdisjoint(_mentioned(new)) and not what_changed(new):
        own = old.person == new.person != "" and SEVERAL.isdisjoint(subject) and LASTING_ROLES.isdisjoint(subject)
        if own and _themed(old, new):
            return FAINT_COSINE
        if old.person == new.person != "" and (shared or new.verb.base in CHANGING):
            return CLOSE_COSINE
        return VERY_CLOSE_COSINE
    if (
        new.verb.base in CHANGING
        and what_changed(new)
        and what_changed(new) <= old.content
        and old.verb.base in HOLDING
    ):
        return LOOSE_COSINE
    if subject and _other_modifier(old, new):
        return VERY_CLOSE_COSINE
    if _themed(old, new) or _valued(old, new) or len(shared) > 1:
        return LOOSE_COSINE if not subject or len(shared) > 1 else CLOSE_COSINE
    return FAIRLY_CLOSE_COSINE


def _other_modifier(old: Claim, new: Claim) -> bool:
    """The older subject's noun comes back under another modifier: "the iOS client", "the Android client"."""
    noun = old.subject[-1].key
    at = next((at for at, word in enumerate(new.words) if word.key == noun), 0)
    return bool(at and keys(slot(old.subject[:-1], new.words[at - 1 : at]).new) - old.said)


def _separate_changes(old: Claim, new: Claim) -> bool:
    """Two things were moved, or two stopped, or two bought."""
    if old.verb.base in ENDING and new.verb.base in ENDING:
        return True
    if old.verb.base == new.verb.base and old.verb.base in ("buy", "get", "hire", "adopt"):
        return not old.themes & new.themes or old.verb.base == "hire"
    moved = [keys(each.subject) or _object(each) for each in (old, new)]
    if all(moved) and moved[0].isdisjoint(new.said) and moved[1].isdisjoint(old.said):
        return not (old.themes & new.themes and old.verb.base != new.verb.base)
    return False


def _object(claim: Claim) -> frozenset[str]:
    end = next((at for at, word in enumerate(claim.rest) if word.text in grammar.PREPOSITIONS), len(claim.rest))
    return keys(claim.rest[:end])
