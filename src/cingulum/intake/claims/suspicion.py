"""Weaker evidence that a newer claim ends an older one. A wrong yes only links two memories, the newer first."""

from cingulum.intake.claims import grammar
from cingulum.intake.claims.bearing import (
    CLOSE_COSINE,
    FAINT_COSINE,
    LOOSE_COSINE,
    VERY_CLOSE_COSINE,
    cosine_needed,
    two_people,
    what_changed,
)
from cingulum.intake.claims.frames import Slot, kinds, outline, same_subject, same_verb, shape, slot, stance
from cingulum.intake.claims.meanings import (
    ATTRIBUTES,
    CHANGING,
    ENDING,
    HOLDING,
    IN_CHARGE,
    LASTING_ROLES,
    MANY_VALUES,
    ONE_VALUE,
    PROGRESS,
    SEVERAL,
    STATES,
)
from cingulum.intake.claims.reading import Claim
from cingulum.intake.claims.words import VALUES, Words, keys

# The usual cosine of two short statements that differ in one value.
_ALL_WORDS_SHARED = 0.75
NEWS_COSINE = 0.7
_OPEN_CUES = frozenset({"now", "new", "currently", "finally", "again"})
_RECENT = grammar.listed("just recently lately today back latest updated revised since")


def may_replace(old: Claim, new: Claim, cosine: float | None) -> bool:
    if new.adds or old.asks or new.asks or _about_different_things(old, new):
        return False
    if not (old.verb.base or new.verb.base or new.cues or all(map(_labels_a_value, (old, new)))):
        return False  # Two names or headings state nothing.
    if old.verb.base and same_subject(old, new) and stance(old)[:2] == stance(new)[:2]:
        if any(word.text in ("some", "sometimes") for word in old.written):
            return False
        return stance(old)[2] != stance(new)[2] or (old.verb.modal, old.happened) != (new.verb.modal, new.happened)
    taken_up = ((new.cues or new.changes) and not keys(old.rest).isdisjoint(new.said)) or (
        new.cues and same_verb(old, new)
    )
    if old.happened and not old.changes and not taken_up:
        return False
    closeness = _word_closeness(old, new) if cosine is None else cosine
    if same_subject(old, new) and same_verb(old, new) and not new.rejected and not new.changes:
        return _refills_slot(old, new, closeness)
    ended = new.verb.base == "be" and len(new.rest) == 1 and new.rest[0].key in PROGRESS | {"over"}
    if (new.cues or new.changes or new.rejected or ended or _lately(new)) and closeness >= cosine_needed(old, new):
        return True
    if _rival_holders(old, new) or _passes_on(old, new) or _reworded_conflict(old, new, closeness):
        return True
    return cosine is not None and _news_of_it(old, new, cosine)


def _labels_a_value(claim: Claim) -> bool:
    return any(word.text in (":", "=") for word in claim.written) or any(
        word.kind in VALUES for word in claim.written[1:]
    )


def reports_on(old: Claim, new: Claim) -> bool:
    """A lasting state, and then any telling of something past. It is too weak a sign to act on alone."""
    if not old.verb.base or old.happened or old.asks or new.asks or new.adds:
        return False
    fresh = [word.text for word in new.written if word.text not in {each.text for each in old.written}]
    forms = [word for word in fresh if word.endswith("ed") or grammar.VERB_FORMS.get(word, ("", ""))[1] == "ed"]
    in_the_present = new.verb.passive and new.verb.tense == "present" and len(forms) < 2 and len(new.rest) < 4
    told = new.happened or not {"was", "were", "had"}.isdisjoint(fresh) or (bool(forms) and not in_the_present)
    return told and not (same_verb(old, new) and old.verb.base != "be")


def _news_of_it(old: Claim, new: Claim, cosine: float) -> bool:
    """A lasting state, and then word of something that happened to much the same thing."""
    news = new.happened or new.verb.tense == "perfect" or bool(old.values and new.values)
    return news and cosine >= NEWS_COSINE and not same_verb(old, new) and not two_people(old, new)


def _lately(claim: Claim) -> bool:
    return claim.happened and (claim.verb.ongoing or any(word.text in _RECENT for word in claim.written))


def _word_closeness(old: Claim, new: Claim) -> float:
    """With no embedder, shared words stand in for the cosine, on about its scale."""
    shared = len(old.topic & new.topic) / max(1, min(len(old.topic), len(new.topic)))
    return LOOSE_COSINE + shared * (_ALL_WORDS_SHARED - LOOSE_COSINE)


def _about_different_things(old: Claim, new: Claim) -> bool:
    """The subjects have one noun and different modifiers or numbers: the upload limit, the download limit."""
    if "new" in new.cues and "old" in keys(old.subject):
        return True
    differing = slot(old.subject, new.subject)
    a, b = keys(differing.old), keys(differing.new)
    if (
        keys(differing.after)
        and (old.person == "i") != (new.person == "i")
        and any(w.text == "'s" for w in old.subject + new.subject)
    ):
        return True
    if not (a and b) or a <= new.content or b <= old.content:
        return False
    if kinds(differing.old) & kinds(differing.new) and outline(old.rest) == outline(new.rest):
        return False
    numbered = all(any(word.kind in ("number", "code") for word in side) for side in (differing.old, differing.new))
    return numbered or bool(keys(differing.after)) or (bool(keys(differing.before)) and not new.changes)


def _refills_slot(old: Claim, new: Claim, closeness: float) -> bool:
    """One subject and one verb. Is the place where they differ one that holds a single value?"""
    changed = slot(old.rest, new.rest)
    if not (changed.old and changed.new):
        return bool(new.cues) and closeness >= CLOSE_COSINE
    noun = old.subject[-1].key if old.subject else ""
    if noun in SEVERAL and old.verb.base in ("be", "call") and not old.values and not new.cues - {"new"}:
        return False
    if (
        old.verb.negated
        or old.verb.modal == "can"
        or (new.happened and not new.cues and not _lately(new))
        or _differs_twice(changed)
    ):
        return False
    # "Now" may bring one more of many. "Instead" may not, nor "now" in "sends bills to X", where the object stays.
    redirected = (
        bool(keys(changed.before)) and changed.before[-1].text in grammar.PREPOSITIONS and old.verb.base != "be"
    )
    if _holds_many(old, changed) and not (new.cues - _OPEN_CUES or (new.cues and redirected)):
        amounts = not keys(changed.before) and shape(changed.old) and shape(changed.old) == shape(changed.new)
        rivals = bool(kinds(changed.old) & kinds(changed.new)) and old.verb.base in ("have", "own", "like")
        return bool(amounts) or (bool(new.cues) and (rivals or bool(changed.old[0].kind == "number" and new.values)))
    if kinds(changed.old) and kinds(changed.new):
        return bool(kinds(changed.old) & kinds(changed.new)) or (bool(new.cues) and len(old.rest) > 1)
    if noun in ATTRIBUTES or (shape(changed.old) and shape(changed.old) == shape(changed.new)):
        return True
    if old.rest[0].text in ("a", "an") and not LASTING_ROLES.isdisjoint(keys(changed.old + changed.new)):
        return False
    relation = "_".join([old.verb.base, *(word.text for word in changed.before[:1] if word.kind == "small")])
    if new.cues:
        return closeness >= (FAINT_COSINE if keys(old.subject + changed.before + changed.after) else CLOSE_COSINE) or (
            relation in ONE_VALUE or bool(old.themes & new.themes)
        )
    if old.verb.base == "be" and not changed.before and PROGRESS & keys(changed.old) and PROGRESS & keys(changed.new):
        return True
    if _sort(changed.old) != _sort(changed.new):
        return False
    if relation == "be" and _sort(changed.old) == "plain" and not keys(changed.before + changed.after):
        # Two qualities of one thing are both true, unless they are of one sort.
        return bool(old.themes & new.themes) or all(claim.rest[0].text in STATES for claim in (old, new))
    return relation in ONE_VALUE or closeness >= CLOSE_COSINE


def _holds_many(old: Claim, changed: Slot) -> bool:
    link = old.rest[0].text if changed.before else ""
    if old.verb.base == "be":
        return link in MANY_VALUES
    return (old.verb.base in MANY_VALUES and not old.verb.passive) or f"{old.verb.base}_{link}" in MANY_VALUES


def _differs_twice(changed: Slot) -> bool:
    """Another value under another condition: "200 on success", "409 on conflict"."""
    joints = [{word.text for word in side[1:-1] if word.text in grammar.PREPOSITIONS} for side in changed[1:3]]
    return bool(joints[0] & joints[1] - {"of", "to", "per"}) and changed.old[-1].kind not in ("time", "number")


def _sort(words: Words) -> str:
    if words[0].text in grammar.PREPOSITIONS:
        return words[0].text
    if any(word.kind in VALUES for word in words) and words[0].kind != "name":
        return "figure"
    return "name" if kinds(words) or any(word.kind in ("name", "code") for word in words) else "plain"


def _rival_holders(old: Claim, new: Claim) -> bool:
    if not same_verb(old, new) or not old.rest or new.happened or slot(old.rest, new.rest).old:
        return False
    if old.verb.base == "be":
        return old.rest[0].text in ("the", "my", "our") and old.rest[-1].key not in SEVERAL
    return old.verb.base in IN_CHARGE and old.rest[0].text not in grammar.PREPOSITIONS | {"a", "an"}


def _passes_on(old: Claim, new: Claim) -> bool:
    """What someone was in charge of went to somebody, by whatever verb."""
    handed = new.happened and len(new.rest) > 1 and new.rest[-2].text == "to" and new.rest[-1].kind == "name"
    return handed and old.verb.base in IN_CHARGE and bool(keys(old.rest)) and keys(old.rest) <= new.content


def _takes_new_name(claim: Claim) -> bool:
    """A verb that is not listed, used as one of change is: "rebranded as Lumen", "signed with Rovers"."""
    linked = bool(claim.rest) and claim.rest[0].text in ("as", "with", "under", "for")
    return linked and any(word.kind == "name" for word in claim.rest)


def _reworded_conflict(old: Claim, new: Claim, closeness: float) -> bool:
    """One topic in other words, with another figure, a rival value, the opposite sign, or news of it."""
    if closeness < LOOSE_COSINE or two_people(old, new):
        return False
    if old.changes and old.verb.base in CHANGING and keys(new.subject) and not new.happened:
        restated = new.verb.base in HOLDING and not new.verb.passive and keys(new.subject) == what_changed(old)
        if restated and not keys(new.rest) <= old.content:
            return True
    subject = keys(old.subject)
    about_subject = subject <= new.said if subject else old.person == new.person
    if not about_subject and not (keys(new.subject) and keys(new.subject) <= old.said):
        return False
    news = new.happened or any(word.text in _RECENT for word in new.written)
    figures = [{word.key: word.kind for word in claim.words if word.kind in VALUES} for claim in (old, new)]
    nested = old.topic <= new.topic or new.topic <= old.topic
    if set(figures[0].values()) & set(figures[1].values()) and figures[0] != figures[1]:
        return (
            closeness >= CLOSE_COSINE
            and (nested or (news and about_subject))
            and not (old.happened and new.happened)
            and bool(old.topic & new.topic or subject)
        )
    own = [tuple(word for word in a.words if word.key not in b.said) for a, b in ((old, new), (new, old))]
    if kinds(own[0]) & kinds(own[1]) and old.verb.base not in MANY_VALUES:
        return closeness >= CLOSE_COSINE or (bool(old.changes) and about_subject)
    if old.changes and about_subject and not new.happened and old.themes & new.themes and old.verb.base not in ENDING:
        return True
    if new.happened and not old.happened and about_subject and old.verb.base not in MANY_VALUES:
        overtaken = bool(keys(old.rest)) and keys(old.rest) <= new.said and not same_verb(old, new)
        if overtaken and closeness >= VERY_CLOSE_COSINE:
            return True
    if news and not old.happened and about_subject and (subject or _takes_new_name(new)) and not new.dated:
        return bool(old.themes & new.themes or old.topic & new.topic - subject) or closeness >= (
            CLOSE_COSINE if _takes_new_name(new) else _ALL_WORDS_SHARED
        )
    if closeness < VERY_CLOSE_COSINE:
        return False
    states = all(claim.rest and claim.rest[0].text in STATES for claim in (old, new))
    return (nested or states) and stance(old)[2] != stance(new)[2]
