"""A sentence as a claim: a subject, a verb and the rest, with the signs of change set apart."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from cingulum.cognition.english import unlike_english
from cingulum.intake.claims import grammar
from cingulum.intake.claims.meanings import BEGINNING, CHANGING, ENDING, HOLDING, TOPICS
from cingulum.intake.claims.verbs import Verb, find_verb, read_verb
from cingulum.intake.claims.words import VALUES, Word, Words, key_of, keys, split

_WHEN = r"(?:today|tomorrow|yesterday|(?:this|last|next) \w+|\w+day|(?-i:[A-Z][a-z]{2,8}))"
# Says that the statement holds in place of an earlier one.
_CUES = (
    r"from now on|(?:right |for |as of )?now(?:adays)?|these days|going forward|any ?more|any longer|currently",
    rf"actually|after all|instead(?! of)|henceforth|(?:as of|starting|effective) {_WHEN}|again(?=\W*$)|finally",
    r"(?:(?<=is )|(?<=are )|(?<=am )|(?<='m ))back(?= (?:up|on|online|in|at|to|from)\b)",
)
_CUE = re.compile(
    r"^(?:correction|update|edit|actually|sorry|change of plans?|scratch that|on second thoughts?|no)\s*[:,-]"
    rf"|(?<![\w/.-])(?:{'|'.join(_CUES)})(?![\w/-]|\.\w)",
    re.IGNORECASE,
)
_NEW = re.compile(r"(?:(?<=\b[Mm]y )|(?<=\b[Oo]ur )|(?<=\b[Tt]he )|(?<='s )|(?<=\ba ))(?<!need a )(?<!want a )new ")
_NO_LONGER = re.compile(r"\bno longer\b|(?<!is )(?<!are )(?<!am )(?<!was )\bused to\b", re.IGNORECASE)
_ADDING = re.compile(r"\b(?:also|as well|in addition|additionally|another|alongside|a second)\b|\btoo\W*$", re.I)
_DATED = re.compile(
    r"\b(?:yesterday|ago|last (?:night|week|weekend|month|year|spring|summer|autumn|fall|winter|\w+day))\b", re.I
)
_SYMBOL = re.compile(r"""(?<![^\s/\\])["']?[.,;:!?]+["']?(?!\w)|(?<=\s)["']+(?![^\s.])""")
_IDIOMS = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"\bcan(?:'t|’t|not) (?:stand|bear)\b", "hate"),
        (r"\b(?:has|have|'ve) got\b(?! to)", " have"),
        (r"\bgets? (?=\w+ed\b|reset\b|sent\b|built\b)", "is "),
        (r"\bworks? as (?=an? )", "is "),
        (r"(?<!not )(?<!n't )(?<!n’t )(?<!never )\b(?:has|have|needs?) to\b|\b(?:is|are) required to\b", "must"),
        (r"\b(?:is|are) able to\b", "can"),
        (r"\b(?:is|are) (?:in charge of|responsible for)\b", "handles"),
        (r"\b(?:every|each) (\w{3,6}day)\b", r"on \1s"),
        (r"\b(?:every|each|once a|once per) day\b", "daily"),
        (r"\b(?:every|each|once an?|once per) (hour|night|week|month|quarter|year)\b", r"\1ly"),
        (r"\ba dozen\b", "12"),
        (r"\b(?:half an|a half|half)[ -]hour\b", "30 minutes"),
        (r"\b(?:beneath|underneath)\b", "under"),
        (r"\b(is|are) (?:forbidden|prohibited|banned)\b", r"\1 not allowed"),
        (r"\bannually\b", "yearly"),
        (r"(?<=\d) years old\b", ""),
        (r"\b(?:an?|each) (?=(?:second|minute|hour|day|week|month|year)\W*$)(?<!for a )(?<!for an )", "per "),
        (r"\bdislikes?\b", "do not like"),
        (r"^please ", ""),
    )
]
_REJECTING = (("instead", "of"), ("rather", "than"), (",", "not"), ("and", "not"), ("in", "place", "of"))
_TYING = frozenset(map(key_of, HOLDING | {"due"}))


@dataclass(frozen=True, eq=False)
class Claim:
    written: Words
    subject: Words = ()
    verb: Verb = field(default_factory=Verb)
    rest: Words = ()
    rejected: Words = ()  # What it names as given up: "instead of tabs".
    cues: frozenset[str] = frozenset()
    adds: bool = False  # "Also", "too".
    asks: bool = False
    dated: bool = False  # Tied to a past occasion.
    symbols: tuple[str, ...] = ()  # Punctuation that is spoken of, and so is not just punctuation.

    @cached_property
    def words(self) -> Words:
        return self.subject + self.rest

    @cached_property
    def content(self) -> frozenset[str]:
        return keys(self.words)

    @cached_property
    def said(self) -> frozenset[str]:
        return self.content.union([key_of(self.verb.base)], map(key_of, self.verb.adverbs - grammar.SMALL_WORDS)) - {""}

    @cached_property
    def topic(self) -> frozenset[str]:
        """What it is about: its content and its verb, less values and verbs that say little."""
        verb = () if self.changes or self.verb.base in ("", "have") else (key_of(self.verb.base),)
        return keys(word for word in self.words if word.kind not in VALUES).union(verb) - _TYING

    @cached_property
    def themes(self) -> frozenset[int]:
        return frozenset(theme for theme, words in enumerate(TOPICS) if not words.isdisjoint(self.said))

    @cached_property
    def values(self) -> Words:
        return tuple(word for word in self.rest if word.kind in VALUES)

    @cached_property
    def person(self) -> str:
        """The pronoun that the subject is or begins with."""
        return grammar.PERSONS.get(self.subject[0].text, "") if self.subject else ""

    @cached_property
    def hedged(self) -> bool:
        return self.asks or any(word.text in grammar.HEDGES for word in self.written)

    @cached_property
    def happened(self) -> bool:
        return self.dated or self.verb.tense in ("past", "perfect")

    @cached_property
    def changes(self) -> bool:
        """Its verb reports a change, where "the cache moves old rows" reports a habit."""
        verb = self.verb
        reported = self.happened or verb.ongoing or verb.tense == "future" or verb.passive
        reported = (
            reported
            or verb.base in ("quit", "cut", "split up")
            or (not self.subject and verb.base in ("stop", "switch"))
        )
        if verb.base in ("grow", "raise") and (self.rest[:1] and self.rest[0].text in ("up", "in")):
            return False
        return reported and not verb.negated and any(verb.base in each for each in (CHANGING, ENDING, BEGINNING))


@lru_cache(maxsize=8192)
def read(sentence: str) -> Claim:
    text = " ".join(sentence.split())
    written = split(text)
    cues = {found.lower().strip(":,- ") for found in _CUE.findall(text)}
    text = _CUE.sub("", text).strip(" ,")
    for pattern, cue, plain in ((_NO_LONGER, "", "not"), (_NEW, "new", "")):
        if found := pattern.search(text):
            cues.add(cue or found[0].lower())
            text = pattern.sub(plain, text)
    for pattern, plain in _IDIOMS:
        text = pattern.sub(plain, text)
    words, rejected = _without_rejected(_unfronted(split(re.sub(r"\balso ", "", text))))
    start = None if not sentence.isascii() and unlike_english(sentence) else find_verb(words)
    verb, end = (Verb(), 0) if start is None else read_verb(words, start)
    rest = words[end:]
    while rest and rest[-1].text == ",":
        rest = rest[:-1]
    adds, dated = bool(_ADDING.search(sentence)), bool(_DATED.search(text))
    symbols = tuple(_SYMBOL.findall(sentence))
    asks = sentence.rstrip(" \"')").endswith(("?", "？"))
    return Claim(written, words[: start or 0], verb, rest, rejected, frozenset(cues), adds, asks, dated, symbols)


def phrase_end(words: Words, start: int) -> int:
    """Where the phrase that begins at `start`, perhaps with a preposition, gives way to the next."""
    for at in range(start + 1, len(words)):
        if ends_phrase(words[at]):
            return at
    return len(words)


def ends_phrase(word: Word) -> bool:
    return word.kind == "mark" or (word.text != "of" and word.text in grammar.PREPOSITIONS | grammar.CONJUNCTIONS)


def _unfronted(words: Words) -> Words:
    """Reads "on Fridays, we deploy" as "we deploy on Fridays"."""
    if not words or words[0].text not in grammar.PREPOSITIONS | {"if", "when"}:
        return words
    for at, word in enumerate(words[2:], 2):
        if word.text == ",":
            return words[at + 1 :] + words[:at]
        if word.text in grammar.SUBJECT_PRONOUNS or words[at - 1].kind == "day":
            return words[at:] + words[:at]
    return words


def _without_rejected(words: Words) -> tuple[Words, Words]:
    wording = tuple(word.text for word in words)
    for at in range(1, len(words)):
        for marker in _REJECTING:
            if wording[at] == marker[0] and wording[at : at + len(marker)] == marker:
                start = at + len(marker)
                end = phrase_end(words, start)
                return words[:at] + words[end:], words[start:end]
    return words, ()
