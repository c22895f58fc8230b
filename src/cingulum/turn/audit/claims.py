"""Finds the places where a reply says that something is finished, passing or shipped."""

from collections.abc import Iterator
from dataclasses import dataclass

from cingulum.turn.audit.lazy import Lazy
from cingulum.turn.audit.phrases import PHRASES, Topic
from cingulum.turn.audit.prose import Sentence
from cingulum.turn.audit.stance import clause_at, is_asserted

# "A test passes when..." explains, and "the tests that pass" picks some out.
_GENERIC = Lazy(
    r"^ ?(?:a|an|each|any|some|most|many|in \w+) (?:[\w-]+ ?){0,2}$|\b(?:that"
    r"|who) ?$(?<!verified that )(?<!confirmed that )(?<!confirm that )"
)
# These are resolved, fixed or committed by a program, in the ordinary course of things.
_MECHANISM = Lazy(
    r"\b(?:promise|future|symbol|name|hostname|variable|offset|transaction|size|width|length|seed|order)s? ?$"
)
# "I changed it to handle quotes correctly" gives the aim of an edit.
_PURPOSE = Lazy(r"\bto \w+ (?:[\w.]+ ){0,3}$")
_EXPLAINS = Lazy(r"^ (?:when|whenever|only|once|at (?:compile|build|run) ?time)\b")


@dataclass(frozen=True, slots=True)
class Claim:
    """`clause` holds the claim's own words, and `sentence` their surroundings."""

    topic: Topic
    clause: str
    sentence: str


def claims_in(sentence: Sentence) -> Iterator[Claim]:
    """At most one claim on each topic, the most specific first."""
    text = sentence.text
    if sentence.ahead:
        return
    taken: set[int] = set()
    for topic, cues, rule in PHRASES:
        if not any(cue in text for cue in cues):
            continue
        for match in rule.re.finditer(text):
            start, end = match.span()
            before, after = clause_at(text, start, end)
            if topic in ("fixed", "commit") and _MECHANISM(before):
                continue
            if topic == "working" and _PURPOSE(before):
                continue
            if end in taken and topic not in ("ci", "types", "lint", "build"):
                continue
            if is_asserted(sentence, start, end) and not _GENERIC(before) and not _EXPLAINS(after):
                taken.add(end)
                yield Claim(topic, before + match[0] + after, text)
                break
