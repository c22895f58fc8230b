"""Strong evidence that a newer claim ends an older one. A wrong yes retires a true memory, so every doubt is a no."""

import re

from cingulum.intake.claims import grammar
from cingulum.intake.claims.frames import (
    Slot,
    could_be_equal,
    kinds,
    outline,
    same_subject,
    same_verb,
    shape,
    slot,
    stance,
)
from cingulum.intake.claims.meanings import (
    CHANGING,
    HOLDING,
    IN_CHARGE,
    LEAVING,
    MANY_VALUES,
    ONE_HOLDER,
    ONE_VALUE,
    SEVERAL,
    stems,
)
from cingulum.intake.claims.reading import Claim, phrase_end
from cingulum.intake.claims.words import VALUES, Words, key_of, keys

# A longer difference is another statement, not another value.
MAX_VALUE_WORDS = 4

# With such a subject, two sentences need not be about one thing.
_VAGUE = grammar.listed("it this that these those he she they there a an one another someone somebody people")
_CORRECTING = frozenset({"correction", "instead", "scratch that"})
_FILLER = stems("due planned scheduled set back forward up down over out")
_ADDRESS = re.compile(r"\d+(?:\.\d+){3}")


def replaces(old: Claim, new: Claim) -> bool:
    if not (old.verb.base and new.verb.base) or new.adds or old.hedged or new.hedged:
        return False
    if any(claim.subject and claim.subject[0].text in _VAGUE for claim in (old, new)):
        return False
    # Brokers and name servers come in several, each with its address.
    if not new.cues and not new.changes and any(_ADDRESS.fullmatch(word.text) for word in new.values):
        return False
    # What happened stays true. Only the outcome of an earlier change can be overtaken.
    if old.happened and not old.changes:
        return False
    return _denies(old, new) or _refills_slot(old, new) or _takes_over(old, new) or _reports_change(old, new)


def _denies(old: Claim, new: Claim) -> bool:
    if not same_subject(old, new) or old.happened or _several(old):
        return False
    *said, denied = stance(old)
    *now_said, now_denied = stance(new)
    if (
        said != now_said
        or denied == now_denied
        or (old.verb.modal, old.verb.passive) != (new.verb.modal, new.verb.passive)
    ):
        return False
    # Not liking and not hating go together, and so do liking and not loving.
    if (old.verb.negated and new.verb.negated) or any(
        a.verb.negated and a.verb.base in ("love", "adore") and b.verb.base != a.verb.base
        for a, b in ((old, new), (new, old))
    ):
        return False
    # "Not always" leaves room for "usually", and "not using it today" for "uses it".
    if new.verb.adverbs - {"never", "really"} or "only" in old.verb.adverbs:
        return False
    return new.changes or (
        not new.happened and (old.verb.tense, old.verb.ongoing) == (new.verb.tense, new.verb.ongoing)
    )


def _several(claim: Claim) -> bool:
    return bool(claim.subject) and claim.subject[-1].key in SEVERAL and not claim.cues


def _refills_slot(old: Claim, new: Claim) -> bool:
    if not same_verb(old, new) or old.verb.negated or old.happened or new.happened or old.verb.tense != new.verb.tense:
        return False
    if not same_subject(old, new):
        return outline(old.rest) == outline(new.rest) and _changes_holder(old, new)
    changed = slot(old.rest, new.rest)
    if not (changed.old and changed.new) or max(len(changed.old), len(changed.new)) > MAX_VALUE_WORDS:
        return False
    if new.rejected:
        return keys(changed.old) <= keys(new.rejected) <= old.content
    if not keys(changed.old).isdisjoint(keys(changed.new)) and not shape(changed.old):
        return False
    if shape(changed.old) or shape(changed.new):
        return shape(changed.old) == shape(changed.new) and _changes_figure(old, new, changed)
    return bool(new.cues) and _changes_value(old, new, changed)


def _changes_figure(old: Claim, new: Claim, changed: Slot) -> bool:
    if (
        sum(word.kind in VALUES for word in changed.old) > 1
        or not old.subject
        or could_be_equal(changed.old, changed.new)
    ):
        return False
    lead = [word.text for word in changed.before]
    kind = next(word.kind for word in changed.old if word.kind in VALUES)
    direct = old.verb.base == "be" and lead in ([], ["at"], ["on"], ["due"], ["due", "on"])
    direct = direct or (old.verb.passive and lead == ["to"] and old.verb.base in ("set", "limit"))
    if not new.cues - {"new"}:
        # A thing can happen on two weekdays, plural things at two times, and "I am 5" can be age, size or rank.
        repeats = kind == "day" or (kind != "number" and old.subject[-1].text.endswith("s"))
        nameless = not keys(old.subject) or not SEVERAL.isdisjoint(keys(old.subject[-1:]))
        unowned = bool(new.cues) and old.subject[-1].key not in ONE_HOLDER
        return direct and not (repeats or nameless or unowned or len(changed.after) > 3)
    if direct:
        return True
    # An amount has one value. A label ("port 443", "Python 3.12") may be one of many.
    amount = kind == "number" and (len(changed.old) > 1 or bool(changed.after and changed.after[0].kind == "plain"))
    return (amount and len(lead) <= 1 and old.verb.base not in ("offer", "sell", "support", "accept")) or (
        kind == "time" and lead == ["at"] and old.verb.base in ("start", "end", "open", "close")
    )


def _changes_value(old: Claim, new: Claim, changed: Slot) -> bool:
    if not _alike(changed.old, changed.new):
        return False
    if new.cues & _CORRECTING and kinds(changed.old) and old.verb.base not in MANY_VALUES:
        return True
    if not old.subject:
        return False
    relation = f"{old.verb.base}_{'_'.join(word.text for word in changed.before if word.kind != 'name')}"
    noun = old.subject[-1].key
    if new.cues == {"new"}:
        return relation == "be_" and noun in ONE_HOLDER and not changed.after
    if relation in ONE_VALUE:
        return not changed.after and "new" not in new.cues and _named(changed.old)
    defined = old.subject[0].text == "the" or any(word.text in grammar.POSSESSIVES for word in old.subject)
    # "The API is now public" leaves "the API is stateless" true, so the values must be names or rivals.
    rivals = _named(changed.old) or bool(kinds(changed.old))
    settled = noun in ONE_HOLDER or not stems("default favourite main primary preferred").isdisjoint(keys(old.subject))
    return relation == "be_" and defined and rivals and settled and not changed.after


def _named(words: Words) -> bool:
    return all(word.kind in ("name", "code") for word in words)


def _alike(old: Words, new: Words) -> bool:
    plain = not any(word.kind in ("small", "mark") for word in old + new)
    return plain and (_named(old) == _named(new) or bool(kinds(old))) and kinds(old) == kinds(new)


def _changes_holder(old: Claim, new: Claim) -> bool:
    """As in "Ada is the lead", then "Joss is the lead now"."""
    if new.rejected:
        return keys(new.rejected) == keys(old.subject) != frozenset()
    if not new.cues or not (_is_person(old.subject) and _is_person(new.subject)) or not old.rest:
        return False
    if not keys(old.subject).isdisjoint(keys(new.subject)):
        return False
    if old.verb.base == "be":
        post = keys(old.rest[: phrase_end(old.rest, 0)])
        defined = all(claim.rest[0].text in ("the", "my", "our") for claim in (old, new))
        return defined and not ONE_HOLDER.isdisjoint(post) and SEVERAL.isdisjoint(post)
    owns_one_of_many = old.rest[0].text in ("a", "an") or old.rest[0].kind == "number"
    return old.verb.base in ("own", "lead", "head", "chair") and not owns_one_of_many and "new" not in new.cues


def _is_person(subject: Words) -> bool:
    return 0 < len(subject) <= 2 and all(word.kind != "small" and word.written.istitle() for word in subject)


def _part(words: Words, *markers: str) -> tuple[Words, Words]:
    """The phrase after one of the markers, and the words without it."""
    for at, word in enumerate(words):
        if word.text in markers:
            end = phrase_end(words, at + 1) if at + 1 < len(words) else len(words)
            return words[at + 1 : end], words[:at] + words[end:]
    return (), words


def _takes_over(old: Claim, new: Claim) -> bool:
    if not new.changes or new.verb.base not in ("take over", "replace") or old.verb.negated or new.verb.passive:
        return False
    if new.verb.tense == "future" or new.verb.ongoing or old.verb.base not in IN_CHARGE | {"be"}:
        return False
    if new.verb.base == "take over":
        former, post = _part(new.rest, "from")
    else:
        post, former = _part(new.rest, "as")
    sides = {keys(old.subject), keys(old.rest)}
    return bool(keys(former) and keys(post)) and sides == {keys(former), keys(post)}


def _reports_change(old: Claim, new: Claim) -> bool:
    if not new.changes or new.verb.base not in CHANGING or old.verb.negated or old.verb.modal or new.verb.modal:
        return False
    if "i" in (old.person, new.person) and old.person != new.person:
        return False
    former, fresh, about = _sides_of_change(new)
    if not keys(fresh):
        return False
    verb = {key_of(old.verb.base)}
    topic = keys(about) - _FILLER
    if old.verb.base not in HOLDING | CHANGING and not verb <= topic:
        return False
    stated = _sides_of_change(old)[1] if old.changes else ()
    content = keys(_sides_of_change(old)[2] + stated) if old.changes else old.content
    value = content - topic - _FILLER
    if not value or not topic <= content | verb or not value.isdisjoint(keys(old.subject)) or value <= keys(fresh):
        return False
    if old.changes and keys(_sides_of_change(old)[0]) & keys(former):
        return False
    if former:
        # A plan to change leaves the present state true.
        done = new.verb.tense != "future" and not new.verb.ongoing
        done = done and (new.verb.base in LEAVING or bool(shape(former)))
        origin = old.verb.base == "be" and any(word.text == "from" for word in old.rest)
        return done and not origin and value <= keys(former) and value >= keys(former) - keys(fresh) - topic
    held = tuple(word for word in old.rest if word.key in value)
    given = tuple(word for word in fresh if word.key not in topic)
    if not topic or old.verb.base in MANY_VALUES or (_several(old) and not keys(old.subject[:-1])):
        return False
    if new.verb.tense == "future" or new.verb.ongoing:
        return False
    if shape(held):
        return shape(held) == shape(given) and _is_whole_value(old, held) and not could_be_equal(held, given)
    rivals = len(held) == len(given) == 1 and bool(kinds(held)) and kinds(held) == kinds(given)
    return rivals and new.verb.base in LEAVING and not old.changes


def _is_whole_value(old: Claim, held: Words) -> bool:
    return sum(word.kind in VALUES for word in held) == 1 and not any(word.text == "and" for word in old.rest)


def _sides_of_change(claim: Claim) -> tuple[Words, Words, Words]:
    """The value left, the value taken, and what changed."""
    if claim.verb.base in ("replace", "swap", "trade"):
        fresh, others = _part(claim.rest, "with", "by", "for")
        if claim.verb.passive:
            return claim.subject, fresh, others
        end = phrase_end(others, 0)
        if fresh:
            return others[:end], fresh, claim.subject + others[end:]
        return others[:end], claim.subject, others[end:]
    former, others = _part(claim.rest, "from")
    fresh, others = _part(others, "to", "until")
    return former, fresh, claim.subject + others
