"""Finding a sentence's verb without a tagger, by word lists and agreement."""

from typing import Literal, NamedTuple

from cingulum.intake.claims import grammar
from cingulum.intake.claims.grammar import VERB_FORMS
from cingulum.intake.claims.meanings import PHRASAL_VERBS, SAME_VERBS, STATES
from cingulum.intake.claims.words import VALUES, Word, Words

Tense = Literal["present", "past", "perfect", "future"]


class Verb(NamedTuple):
    base: str = ""  # Empty when none was found.
    tense: Tense = "present"
    modal: str = ""
    negated: bool = False
    passive: bool = False
    ongoing: bool = False
    adverbs: frozenset[str] = frozenset()


_NOTHING = Word("", "", "mark")
_BEFORE_VERB = grammar.ADVERBS | {"not", "never", "just", "recently"}
_NEVER_BEFORE_VERB = grammar.DETERMINERS | grammar.PREPOSITIONS
_MOSTLY_NOUNS = grammar.listed("port email mail release test log name order plan record report review book")
_OPENS_CLAUSE = grammar.CONJUNCTIONS - {"and", "or"}


def find_verb(words: Words) -> int | None:
    """Where the verb begins, with its auxiliaries and adverbs."""
    if not words:
        return None
    if words[0].text in _BEFORE_VERB - {"only"} or words[0].text == "do":
        return 0
    if words[0].text in grammar.SUBJECT_PRONOUNS:
        return 1 if len(words) > 1 else None
    candidates: list[int] = []
    for at, word in enumerate(words[1:], 1):
        if candidates and (word.kind == "mark" or word.text in grammar.CONJUNCTIONS):
            break
        if word.text in _OPENS_CLAUSE or (word.text in grammar.SUBJECT_PRONOUNS and _commands(words)):
            break
        if word.kind == "small" and (word.text in grammar.AUXILIARIES or word.text in _BEFORE_VERB):
            if word.text in ("be", "been", "being") or words[at - 1].text in _NEVER_BEFORE_VERB:
                continue
            return at
        if _agrees(words, at):
            candidates.append(at)
    if _commands(words) and (not candidates or words[1].kind == "small" or _ending(words[candidates[0]]) == ""):
        # "Build tools run nightly" opens like a command, and so does "Use feature flags".
        plural_subject = candidates and words[1].kind != "small" and words[0].text not in ("use", "keep", "send")
        if not plural_subject:
            return 0
    if not candidates:
        return _unlisted_verb(words)
    first = candidates[0]
    # In "unit tests run" and "the nightly builds failed", the first of the two is a noun.
    noun = first + 1 in candidates and _ending(words[first]) == "s" and words[first + 1].text not in _MOSTLY_NOUNS
    return first + 1 if noun else first


def read_verb(words: Words, start: int) -> tuple[Verb, int]:
    """The verb that begins at `start`, and where it ends."""
    helpers: list[str] = []
    adverbs: set[str] = set()
    negated = False
    at = start
    while at < len(words) and (words[at].text in grammar.AUXILIARIES or words[at].text in _BEFORE_VERB):
        text = words[at].text
        if text in grammar.AUXILIARIES:
            helpers.append(text)
        elif text in ("not", "never"):
            negated = not negated
        if text not in grammar.AUXILIARIES and text != "not":
            adverbs.add(text)
        at += 1
    if helpers and at < len(words) - 1 and words[at].text.endswith("ly") and _form(words[at + 1])[1] == "ed":
        adverbs.add(words[at].text)
        at += 1
    word = words[at] if at < len(words) else _NOTHING
    base, ending = _form(word)
    last = helpers[-1] if helpers else ""
    participle = ending == "ed" or (base in grammar.UNCHANGING_VERBS and not ending)
    state = word.text in STATES and not any(each.text == "by" for each in words[at + 1 : at + 2])
    state = state and not (word.text == "working" and at < len(words) - 1)
    if last in grammar.BE and (state or not (participle or ending == "ing")):
        base, ending, participle = "be", "", False
    elif last in grammar.HAVE and not participle:
        base, ending = "have", ""
        helpers[-1] = "did" if last == "had" else "do"
    elif last in grammar.DO and word.text in grammar.DETERMINERS:
        base, ending = "do", ""
    elif word.kind != "plain" and word is not words[0]:
        return Verb(), 0
    else:
        at += 1
    if at < len(words) and (phrasal := f"{base} {words[at].text}") in PHRASAL_VERBS:
        base, at = phrasal, at + 1
    if at < len(words) - 1 and words[at].text == "no" and words[at + 1].text not in ("more", "less", "later"):
        negated, at = not negated, at + 1
    modal = next((grammar.MODALS[each] for each in helpers if each in grammar.MODALS), "")
    passive, ongoing = last in grammar.BE and participle, ending == "ing" or "being" in helpers
    tense = _tense(helpers, ending, modal)
    modal = "" if modal == "will" else modal
    return Verb(SAME_VERBS.get(base, base), tense, modal, negated, passive, ongoing, frozenset(adverbs)), at


def _tense(helpers: list[str], ending: str, modal: str) -> Tense:
    if modal == "will":
        return "future"
    if not {"was", "were", "did", "had"}.isdisjoint(helpers) or (ending == "ed" and not helpers):
        return "past"
    return "present" if grammar.HAVE.isdisjoint(helpers) else "perfect"


def _form(word: Word) -> tuple[str, str]:
    text = word.written.lower()
    if word.kind != "plain":
        return text, ""
    if text in VERB_FORMS:
        return VERB_FORMS[text]
    if text.endswith("ed") and len(text) > len("red") and not text.endswith("eed"):
        return word.key, "ed"
    return (word.key, "s") if text.endswith("s") else (word.key, "")


def _ending(word: Word) -> str | None:
    found = VERB_FORMS.get(word.written.lower()) if word.kind == "plain" else None
    return found[1] if found else None


def _commands(words: Words) -> bool:
    return _ending(words[0]) == ""


def _agrees(words: Words, at: int) -> bool:
    ending, before = _ending(words[at]), words[at - 1]
    if ending in (None, "ing") or before.text in _NEVER_BEFORE_VERB or before.kind == "mark":
        return False
    if ending == "s":
        return at < len(words) - 1 and words[at + 1].text != "of"
    plural = before.text.endswith("s") or before.text in ("i", "we", "people", "staff", "children")
    joined = at > 1 and words[at - 2].text == "and"
    return ending == "ed" or plural or joined or words[at].text == "quit"


def _unlisted_verb(words: Words) -> int | None:
    """An inflected word between a noun and what looks like the start of an object."""
    for at in range(1, len(words) - 1):
        before, word, after = words[at - 1 : at + 2]
        opens_object = after.kind in VALUES or after.kind == "name" or after.text in _NEVER_BEFORE_VERB
        if word.kind == "plain" and before.kind != "small" and _form(word)[1] and opens_object:
            return at
        if words[0].text in ("the", "my", "our") and _form(word)[1] == "s" and before.kind == after.kind == "plain":
            return at
    return None
