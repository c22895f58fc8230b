"""Certain sameness: two sentences are one fact if rewritings that keep meaning bring them to one form."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cingulum.intake.claims import grammar
from cingulum.intake.claims.meanings import ATTRIBUTES, ROLE_VERBS, SAME_VERBS
from cingulum.intake.claims.reading import Claim
from cingulum.intake.claims.words import Words, texts

Phrase = tuple[str, ...]


class Form(NamedTuple):
    subject: Phrase
    verb: str
    rest: Phrase


_WE = ("we",)
# These add nothing to a sentence in the present tense.
_IDLE_CUES = frozenset({"now", "currently", "these days", "nowadays", "right now"})
_IDLE_ADVERBS = frozenset({"really", "never"})
# "The price is 5" as "it costs 5": a noun, the preposition after "is", and the verb and preposition that say the same.
_NOUN_AS_VERB = {
    ("home", "in"): ("live", "in"),
    ("employer", ""): ("work", "at"),
    ("price", ""): ("cost", ""),
    ("cost", ""): ("cost", ""),
    ("weight", ""): ("weigh", ""),
    ("name", ""): ("named", ""),
    ("deadline", ""): ("be", "due"),
    ("age", ""): ("be", ""),
}
_OBJECTS = {"me": "i", "my": "i", "us": "we", "our": "we"}


def same(a: Claim, b: Claim) -> bool:
    if (a.asks, a.symbols) != (b.asks, b.symbols):
        return False
    if _spelling(a) == _spelling(b):
        return bool(a.written)
    if not a.verb.base or _manner(a) != _manner(b) or _articles_clash(a, b) or _labels_clash(a, b):
        return False
    return not forms(a).isdisjoint(forms(b))


def _spelling(claim: Claim) -> list[tuple[str, str]]:
    return [(word.text, word.written.lower() if word.kind == "plain" else "") for word in claim.written]


def _manner(claim: Claim) -> tuple[object, ...]:
    verb = claim.verb
    mood = verb.modal or ("" if claim.subject else "must")
    never = "never" in verb.adverbs and claim.happened
    asides = (claim.cues - _IDLE_CUES, claim.adds, texts(claim.rejected))
    adverbs = verb.adverbs - _IDLE_ADVERBS - ({"always"} if mood == "must" and not verb.negated else set())
    scant = [word.text for word in claim.written if word.text in ("few", "little", "a")]
    return verb.tense, mood, verb.negated, never, verb.ongoing, adverbs, asides, set(scant) - {"a"} and scant


def _articles_clash(a: Claim, b: Claim) -> bool:
    """Being a lead is not being the lead."""
    return a.verb.base == "be" == b.verb.base and {each.rest[0].text for each in (a, b) if each.rest} in (
        {"a", "the"},
        {"an", "the"},
    )


def _labels_clash(a: Claim, b: Claim) -> bool:
    """A branch that is called "prod" is not called "production"."""
    if not (a.rest and b.rest) or a.verb.base not in ("be", "call", "set"):
        return False
    first, second = a.rest[-1], b.rest[-1]
    bare = [word.text for word in a.rest[:-1]] in ([], ["to"]) and a.subject and a.subject[-1].key in ATTRIBUTES
    labelled = bool(bare) or a.verb.base == "call"
    return labelled and first.kind == "plain" and first.text == second.text and first.written != second.written


@lru_cache(maxsize=8192)
def forms(claim: Claim) -> frozenset[Form]:
    """Every way that is known here to put the claim, tense and modality aside."""
    found = {Form(_subject(claim), claim.verb.base, _time_last(claim.rest))}
    if claim.verb.passive:
        found = set(_active(*found))
    elif claim.verb.base == "be" and _equates(claim):
        found |= {Form(form.rest, "be", form.subject) for form in found}
    for rewrite in (_possessives, _as_verb, _plainer):
        found |= {rewritten for form in found for rewritten in rewrite(form)}
    return frozenset(Form(_bare(form.subject), form.verb, _bare(form.rest)) for form in found)


def _bare(phrase: Phrase) -> Phrase:
    return tuple(_OBJECTS[text] if text in ("me", "us") else text for text in phrase if text not in ("'s", "our"))


def _subject(claim: Claim) -> Phrase:
    """The subjects "a request", "every request" and "all requests" speak of requests in general."""
    words, verb = claim.subject, claim.verb
    phrase = texts(words)
    if not phrase:
        return _WE
    if len(phrase) > 1 and phrase[0] == "all":
        return phrase[1:]
    habitual = verb.tense == "present" and not verb.ongoing and (verb.base != "be" or bool(verb.modal))
    if len(words) > 1 and (words[0].text == "every" or (words[0].text in ("a", "an") and habitual)):
        *modifiers, noun = texts(words[1:]) or ("",)
        return (*modifiers, noun[:-1] + "ies" if noun.endswith("ry") else noun + "s")
    return phrase


def _time_last(words: Words) -> Phrase:
    """Puts "at 9 on Monday" and "on Monday at 9" in one order. With two times or two days, the order matters."""
    for kinds in (("day", "date"), ("time",)):
        places = [at for at, word in enumerate(words) if word.kind in kinds]
        if len(places) == 1 and (at := places[0]) and words[at - 1].text in ("on", "at") and _simple(words):
            words = words[: at - 1] + words[at + 1 :] + words[at - 1 : at + 1]
    return texts(words)


def _simple(words: Words) -> bool:
    return not any(word.kind == "mark" or word.text in grammar.CONJUNCTIONS for word in words)


def _equates(claim: Claim) -> bool:
    """Only an identity such as "Ada is the lead" can be turned round. "Cats are animals" cannot."""
    if not claim.rest or claim.rest[0].text in grammar.PREPOSITIONS or not _simple(claim.words):
        return False
    return any(word.text == "the" or word.text in grammar.POSSESSIVES for word in claim.words)


def _active(form: Form) -> Iterator[Form]:
    subject, verb, rest = form
    if verb == "call":
        yield Form(subject, "named", rest)
    elif verb in ("locate", "schedule", "hold", "set") and rest[:1] in (("in",), ("at",), ("on",)):
        yield Form(subject, "be", rest)
    elif (verb, rest[:1]) == ("set", ("to",)):
        yield Form(subject, "be", rest[1:])
    elif verb == "employ" and rest[:1] in (("by",), ("at",)):
        yield Form(subject, "work", ("at", *rest[1:]))
    if "by" not in rest:
        # "I was told" is not "we told me", but "the docs are built" is "we build the docs".
        yield Form(_WE, verb, subject + rest)
        return
    start = rest.index("by")
    end = next((at for at in range(start + 2, len(rest)) if rest[at] in grammar.PREPOSITIONS - {"of"}), len(rest))
    yield Form(rest[start + 1 : end], verb, subject + rest[:start] + rest[end:])


def _possessives(form: Form) -> Iterator[Form]:
    yield Form(_owner_first(form.subject, ("of", "for")), form.verb, form.rest)
    yield Form(form.subject, form.verb, _owner_first(form.rest, ("of", "for") if form.verb == "be" else ("of",)))


def _owner_first(phrase: Phrase, links: Phrase) -> Phrase:
    """Reads "the port of the server" as "the server's port"."""
    joints = [at for at, text in enumerate(phrase) if text in grammar.SMALL_WORDS]
    if len(joints) == 1 and (at := joints[0]) and phrase[at] in links and not phrase[0][0].isdigit():
        return (*phrase[at + 1 :], "'s", *phrase[:at])
    return phrase


def _as_verb(form: Form) -> Iterator[Form]:
    """A relation that is put as a noun, put as a verb."""
    subject, verb, rest = form
    if verb != "be" or len(subject) < 2 or not rest:
        return
    *modifiers, noun = subject
    owner = tuple(_OBJECTS.get(text, text) if len(modifiers) == 1 else text for text in modifiers)
    if noun in ROLE_VERBS:
        yield Form(rest, ROLE_VERBS[noun], owner)
    link = rest[0] if rest[0] in grammar.PREPOSITIONS else ""
    if found := _NOUN_AS_VERB.get((noun, link)):
        yield Form(owner, found[0], (*found[1].split(), *rest[bool(link) :]))
    if "preferred" in subject[1:]:
        at = subject.index("preferred")
        chooser = tuple(_OBJECTS.get(text, text) for text in subject[:at])
        yield Form(chooser, "prefer", rest + subject[at + 1 :])
        yield Form(chooser, "prefer", (*rest, "as", *subject[at + 1 :]))


def _plainer(form: Form) -> Iterator[Form]:
    subject, verb, rest = form
    if not rest:
        return
    first, after = rest[0], rest[1:]
    if (verb, first) == ("report", "to"):
        yield Form(after, "manage", subject)
    elif (verb, first) == ("belong", "to"):
        yield Form(after, "own", subject)
    elif (verb, first) == ("work", "for"):
        yield Form(subject, verb, ("at", *after))
    elif verb == "prefer" and "over" in after:
        yield Form(subject, verb, tuple("to" if text == "over" else text for text in rest))
    elif (subject, verb) == (("there",), "be") and first[0].isdigit() and after.count("in") == 1:
        yield Form(rest[rest.index("in") + 1 :], "have", rest[: rest.index("in")])
    elif verb == "happen":
        yield Form(subject, "be", rest)
    elif verb == "be" and rest[:2] == ("due", "on"):
        yield Form(subject, verb, ("due", *rest[2:]))
    elif verb == "be" and first == "on" and after and after[0].rpartition(" ")[2] in grammar.MONTHS:
        yield Form(subject, verb, after)
    elif verb == "have" and rest[-1] == "allergy":
        for plural in ("", "s"):
            yield Form(subject, "be", ("allergic", "to", " ".join(rest[:-1]) + plural))
    elif verb == "have" and rest[:2] == ("allergy", "to"):
        yield Form(subject, "be", ("allergic", *after))
    elif verb == "have" and "of" in after:
        at = rest.index("of")
        if not rest[0][0].isdigit() and at < len(rest) - 1 and rest[at + 1][0].isdigit():
            yield Form(subject + rest[:at], "be", rest[at + 1 :])
    elif verb in ("make", "do") and (action := grammar.VERB_FORMS.get(first)) and action[1] in ("s", "ing"):
        if after and after[0] in grammar.PREPOSITIONS:
            yield Form(subject, SAME_VERBS.get(action[0], action[0]), after)
    elif verb == "use" and "for" in after and subject == _WE:
        at = rest.index("for")
        yield Form(rest[at + 1 :], verb, rest[:at])
