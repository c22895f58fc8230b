"""Finding the turns of a conversation that state a value since replaced."""

import re
from dataclasses import dataclass
from itertools import pairwise

from cingulum.index.terms import terms
from cingulum.intake.claims import grammar
from cingulum.intake.claims.frames import same_subject, same_verb, slot, stance
from cingulum.intake.claims.meanings import ATTRIBUTES, ENDING, HOLDING, IN_CHARGE, PROGRESS, STATES
from cingulum.intake.claims.reading import Claim, read
from cingulum.intake.claims.sameness import same
from cingulum.intake.claims.words import VALUES, Word, Words, key_of, keys, split, texts

# Enough to narrow a word search. The sentence is checked in full afterwards.
MAX_TERMS = 3
# A longer run with no stop in it is pasted data, not a statement.
MAX_SENTENCE_CHARACTERS = 600

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bDr\.)(?<!\bMr\.)(?<!\bMs\.)\s+|\n")
_CLAUSE_END = re.compile(r"[,;:]\s|\s[-–—]+\s|—|[()]|\s(?:but|because|so|since|though|although|while|whereas)\s", re.I)
_JOINED = re.compile(r"\sand\s", re.IGNORECASE)
_OPENS_QUESTION = re.compile(
    r"\W*(?:(?:is|are|am|does|did|should|can|could|will|would|was|were)\s|do (?:i|we|you|they)\s"
    r"|(?:what|where|which|who|when|why|how)\s)",
    re.IGNORECASE,
)
_UNASSERTED = re.compile(
    r"\b(?:if|unless|whether|suppose|imagine|maybe|perhaps|might|could|would|wish|wonder\w*|used to|formerly"
    r"|previously|no idea|not sure|want to|hope to|plan to|back when)\b",
    re.IGNORECASE,
)
_LEAD_INS = grammar.listed("know that remember note think fyi btw way well ok okay yeah yes hey hi oh also anyway")
_PLAIN_VERBS = HOLDING | IN_CHARGE | {"have"}


@dataclass(frozen=True)
class StaleValue:
    terms: list[str]
    """Index terms, all of which a turn that states the value holds."""

    old: Claim
    value: frozenset[str]
    topic: frozenset[str]
    successor: frozenset[str]

    def stated_in(self, text: str) -> bool:
        return any(map(self._stated_in_sentence, _SENTENCE_END.split(text)))

    def _stated_in_sentence(self, sentence: str) -> bool:
        if len(sentence) > MAX_SENTENCE_CHARACTERS or not set(terms(sentence)).issuperset(self.terms):
            return False
        if self.successor and self.successor <= keys(split(sentence)):
            return False
        clauses = _CLAUSE_END.split(sentence)
        if sentence.rstrip(" \"')!").endswith("?"):
            # "I live in Graz, any tips?" asserts its first clause. "It is 80, right?" does not.
            tagged = len(clauses.pop().split()) < 2
            clauses = [] if tagged else clauses
        for clause in clauses:
            if _OPENS_QUESTION.match(clause) or _UNASSERTED.search(clause):
                continue
            whole = "and" in (word.text for word in self.old.words)
            if any(map(self._asserted_by, [clause] if whole else _JOINED.split(clause))):
                return True
        return False

    def _asserted_by(self, clause: str) -> bool:
        claim = read(self._from_its_start(clause))
        if same(self.old, claim):
            return True
        said = claim.said | {word.key.rstrip("apm") for word in claim.values if word.kind == "time"}
        if not self.value | self.topic <= said or not claim.verb.base:
            return False
        if stance(claim)[2] != stance(self.old)[2] or claim.verb.base in ENDING - {self.old.verb.base}:
            return False
        if ("without" in texts(claim.rest)) != ("without" in texts(self.old.rest)):
            return False
        if claim.changes and self.old.rest and self.old.rest[0].key in PROGRESS and not self.old.changes:
            return False
        if claim.happened and not (self.old.happened or claim.changes):
            return False
        if _follows(claim.rest, "from", self.value) and not _follows(self.old.rest, "from", self.value):
            return False
        return self._same_bearer(claim) and self._same_relation(claim)

    def _from_its_start(self, clause: str) -> str:
        """Without an opening such as "just so you know" or "remember that"."""
        written = clause.split()
        words = [(split(each) or (Word("", "", "mark"),))[0] for each in written]
        first = next((at for at, word in enumerate(words) if word.key in self.old.said), 0)
        spoken = not keys(self.old.subject)
        for at in reversed(range(len(words[: first + 1]))):
            text, before = words[at].text, words[at - 1].text if at else ""
            if text in grammar.SUBJECT_PRONOUNS or before in _LEAD_INS:
                return " ".join(written[at:])
            if text in grammar.DETERMINERS and before not in grammar.PREPOSITIONS and not spoken:
                return " ".join(written[at:])
        return clause

    def _same_bearer(self, claim: Claim) -> bool:
        old = self.old
        if not keys(old.subject):
            return (
                not old.subject
                or (not keys(claim.subject) and claim.person in ("i", "we", old.person))
                or (old.person == "we" and keys(claim.subject) <= old.topic)
            )
        if old.person == "i" and claim.person not in ("i", "we", ""):
            return False
        # "The test relay port" and "Ada's brother" are other things than "the relay port" and "Ada".
        return keys(claim.subject) <= old.content | {key_of(old.verb.base)}

    def _same_relation(self, claim: Claim) -> bool:
        old = self.old
        if stance(claim)[0] == stance(old)[0] or key_of(old.verb.base) in claim.content:
            return True
        if claim.themes & old.themes:
            return True
        plain = (claim.verb.base in _PLAIN_VERBS or claim.changes) and (old.verb.base in _PLAIN_VERBS or old.changes)
        return plain and (bool(self.topic) or old.verb.base == "use")


def stale_value(old: str, new: str) -> StaleValue | None:
    """What `old` said that `new` has replaced. None when no word of `old` can stand for it."""
    was, now = read(old), read(new)
    if not was.verb.base or same(was, now):
        return None
    value = _old_value(was, now)
    about = tuple(word for word in _telling_part(was, value) if word.key not in keys(value) and keys([word]))
    held = set(terms(old))
    sure = [word for word in value + about if _has_one_spelling(word)]
    # The last term of "two-factor" is there however it is joined.
    found = [term for word in sure or value + about for term in terms(word.written)[-1:] if term in held]
    found = found or [term for term in terms(was.verb.base) if term in held]
    if not found:
        return None
    successor = keys(now.rest) - was.content - {key_of(was.verb.base)}
    if same_verb(was, now) and not same_subject(was, now):
        successor = now.content - was.content
    return StaleValue(list(dict.fromkeys(found))[:MAX_TERMS], was, keys(value), keys(about), successor)


def _telling_part(was: Claim, value: Words) -> Words:
    """Without what a speaker leaves out: "in this repo", and the "branch" of "the trunk branch"."""
    rest = was.rest
    if len(rest) > 3 and rest[-3].text in grammar.PREPOSITIONS and rest[-2].text == "this":
        rest = rest[:-3]
    if len(rest) > 1 and rest[-2] in value and rest[-1].key in ATTRIBUTES:
        rest = rest[:-1]
    return was.subject + rest


def _old_value(was: Claim, now: Claim) -> Words:
    if was.changes and any(word.text == "from" for word in was.rest):
        return ()
    if figures := tuple(word for word in was.values if word.key not in keys(now.values)):
        return figures
    differing = slot(was.rest, now.rest).old if same_subject(was, now) else was.words
    if not same_verb(was, now):
        differing = tuple(word for word in _telling_part(was, ()) if word.key not in ATTRIBUTES or word in was.subject)
    return tuple(word for word in differing if keys([word]) and word.key not in now.content) or tuple(
        word for word in was.rest if word.text in STATES
    )


def _has_one_spelling(word: Word) -> bool:
    """Whether a turn that means this word is sure to hold its terms. "Four" may be written "4"."""
    return word.kind not in VALUES or (word.kind == "number" and len(word.text) > 2 and word.written == word.text)


def _follows(words: Words, preposition: str, value: frozenset[str]) -> bool:
    content = [word for word in words if word.text not in grammar.DETERMINERS]
    return any(a.text == preposition and b.key in value for a, b in pairwise(content))
