"""Whether an idea breaks a constraint: by `control`'s reading of bans, by the thing ruled out, and by entailment.

Ideas are cheap, so a doubt counts against the idea.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cingulum.attention.reach import Reach
from cingulum.errors import ModelUnavailable
from cingulum.faculties.control import Control
from cingulum.index.sight import Sight
from cingulum.mind.creativity.material import title
from cingulum.mind.own_words import content
from cingulum.records import Hit

CANDIDATES, MOST_JUDGED = 12, 4
# A rule of the brain's that is further from the idea is not worth the entailer's time.
NEAR = 0.15
# It finds contradictions between any two sentences, so one counts only if they are this alike.
SAME_SUBJECT = 0.25
CONTRADICTS, INVOLVES = 0.98, 0.5
# An idea this like the thing ruled out is about that thing.
ABOUT_IT = 0.4

_RULES_OUT = re.compile(
    r"""\b(?:no|never|not|nothing|without|avoids?|hates?|dislikes?|detests?|loathes?|cannot|\w+n['’]t|allergic|afraid)\b
    (?:\s+(?:ever|really|to|of|be|that|with|like|stand|want|enjoy|use|uses|involv\w+|needs?|requires?|eat|any|an?|the)\b)*
    \s+(?P<what>.+?)(?=\s+(?:because|since|as|so|but|please)\b|[;:!?]|\.(?:\s|$)|,\s(?:it|they|I|we|use)\b|$)""",
    re.IGNORECASE | re.VERBOSE,
)
_ALTERNATIVES = re.compile(r",\s*(?:(?:or|nor|and|no)\s+)*|\s+(?:or|nor|and)\s+(?:no\s+)?")
_DOES_WITHOUT = re.compile(r"\b(?:without|instead of|rather than|no|never|avoid\w*)\b[^,;.]*|\w+-free\b", re.IGNORECASE)
_AMOUNT = r"(?P<sign>[$€£])?(?P<number>\d+(?:,\d{3})*(?:\.\d+)?) ?(?P<unit>%|[a-z]+)?"
_CEILING = (
    rf"\b(?:under|below|within|at most|up to|less than|(?:no|not) more than|max\w*(?: of)?|budget (?:of|is)) {_AMOUNT}"
)
_CURRENCIES = {"$": "dollar", "€": "euro", "£": "pound"}


def exceeds(text: str, constraint: str) -> bool:
    """Whether it names more than a ceiling allows, in the same unit. The entailer cannot count."""

    def amounts(pattern: str, words: str) -> list[tuple[str, float]]:
        return [
            (_CURRENCIES.get(each["sign"]) or (each["unit"] or "").rstrip("s"), float(each["number"].replace(",", "")))
            for each in re.finditer(pattern, words.lower())
        ]

    ceilings = dict(amounts(_CEILING, constraint))
    return any(unit and amount > ceilings.get(unit, amount) for unit, amount in amounts(_AMOUNT, text))


def ruled_out(constraint: str) -> list[str]:
    phrases = [found["what"] for found in _RULES_OUT.finditer(constraint)]
    return [each for phrase in phrases for each in _ALTERNATIVES.split(phrase) if content(each)]


class Bounds:
    """The caller's constraints hold for every idea. The brain's rules and scars are looked up for each."""

    def __init__(self, reach: Reach, scope: str, stated: Sequence[str], dislikes: Sequence[str] = ()) -> None:
        self._reach = reach
        self._scope = scope
        self.stated = stated
        self._dislikes = dislikes
        self.notes: list[str] = []
        self._entails = reach.desk.embedder is not None

    def bearing_on(self, text: str) -> list[Hit]:
        """The brain's rules and scars, and the user's dislikes, the nearest few of each."""
        found = self._reach.search(text, Sight(self._scope, "memories", kinds=("rule", "scar")), CANDIDATES, "fast")
        held = [hit for hit in found.hits if not (hit.outdated or hit.newer)][:MOST_JUDGED]
        disliked = sorted(self._as_rules(text, self._dislikes), key=lambda hit: -(hit.likeness or hit.coverage))
        return [*held, *disliked[:MOST_JUDGED]]

    def broken_by(self, text: str) -> str | None:
        """The words of the first constraint that it breaks."""
        stated, held = self._as_rules(text, self.stated), self.bearing_on(text)
        for hit, _ in Control().conflicts(text, False, [*stated, *held]):
            return title(hit)
        for hit in (*stated, *held):
            if self._breaks(text, hit, is_stated=hit in stated):
                return title(hit)
        return None

    def _as_rules(self, text: str, constraints: Sequence[str]) -> list[Hit]:
        now, words = self._reach.desk.clock(), content(text)
        rule = Hit(id="", text="", label="quote", at=now, scope=self._scope, score=0, why={}, kind="rule")
        return [
            replace(rule, text=each, likeness=cosine, coverage=len(words & content(each)))
            for each, cosine in zip(constraints, self._cosines(text, constraints), strict=True)
        ]

    def _cosines(self, text: str, others: Sequence[str]) -> Sequence[float | None]:
        vectors = self._reach.vectors([text, *others]) if others else None
        return [None] * len(others) if vectors is None else list(map(float, vectors[1:] @ vectors[0]))

    def _breaks(self, text: str, bound: Hit, *, is_stated: bool) -> bool:
        done, things = _DOES_WITHOUT.sub("", text), ruled_out(title(bound)) if bound.kind == "rule" else []
        if exceeds(text, title(bound)) or any(content(each) <= content(done) for each in things):
            return True
        if any((cosine or 0) >= ABOUT_IT for cosine in self._cosines(done, things)):
            return True
        if not (self._entails and (is_stated or (bound.likeness or 0) >= NEAR)):
            return False
        try:
            return any(self._second_opinions(text, done, bound, things))
        except ModelUnavailable as error:
            self._entails = False
            self.notes.append(f"Constraints were checked without the entailer: {error}.")
            return False

    def _second_opinions(self, text: str, done: str, bound: Hit, things: list[str]) -> Iterator[bool]:
        entailer = self._reach.keeper.entailer
        yield max(entailer.entails([(done, f"This involves {each}.") for each in things]), default=0) >= INVOLVES
        if (bound.likeness or 0) >= SAME_SUBJECT and bound.kind == "rule":
            yield entailer.contradicts([(text, title(bound))])[0] >= CONTRADICTS
