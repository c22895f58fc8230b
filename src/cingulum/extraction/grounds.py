"""Find where a proposal was said, since a model invents, and cites the wrong turn for what it did not invent."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from cingulum.cognition.cues import sentences
from cingulum.cognition.english import FUNCTION_WORDS, ONE_TO_TWELVE, unlike_english
from cingulum.cognition.entities import entities
from cingulum.errors import ModelUnavailable
from cingulum.extraction import stance, wording
from cingulum.extraction.window import Line
from cingulum.index.terms import terms
from cingulum.models.entailment import Entailer
from cingulum.records import StoredTurn

UNSUPPORTED = "is not what was said"
ENTAILED = 0.5
# The share of a claim's words that a passage must hold for the entailment model to be asked, and to stand without it.
WORTH_ASKING, NEARLY_QUOTED = 0.3, 0.85
MOST_ASKED = 4
# A pronoun or a step can lie this many sentences away.
MOST_CLAUSES = 5
_EMPTY = frozenset(terms(" ".join([*FUNCTION_WORDS, "user", "name", "call"])))
_NEGATION = re.compile(r"\b(?:no|not|never|cannot|without)\b|n['’]t\b", re.IGNORECASE)
_DIGITS = {word: str(number) for number, word in enumerate(terms(" ".join(ONE_TO_TWELVE)), 1)}


class Passage(NamedTuple):
    """Words that a person stands behind, unless there is a `doubt`. The last of the `turns` is theirs."""

    text: str
    turns: tuple[StoredTurn, ...]
    line: int
    doubt: str = ""

    @property
    def speaker(self) -> str:
        return wording.name_of(self.turns[-1].speaker)


def content(text: str) -> set[str]:
    return {_DIGITS.get(each, each) for each in terms(text)} - _EMPTY


def share(claim: str, text: str) -> float:
    wanted = content(claim)
    return len(wanted & content(text)) / len(wanted) if wanted else 0.0


class Judge:
    """`degraded` says so once the entailment model has been found missing."""

    def __init__(self, entailer: Entailer) -> None:
        self._entailer = entailer
        self.degraded = ""

    def follows(self, premises: Sequence[str], claim: str) -> bool:
        """Whether any of these ways to put one statement bears out the claim."""
        if not self.degraded and not unlike_english(claim):
            try:
                return any(self._entailer.entails([(each, claim)])[0] >= ENTAILED for each in premises)
            except ModelUnavailable as error:
                self.degraded = f"Proposals were checked by their words alone: {error}."
        is_denied = bool(_NEGATION.search(claim))
        return any(
            share(claim, each) >= NEARLY_QUOTED and bool(_NEGATION.search(each)) == is_denied for each in premises
        )

    def ground(self, claim: str, cited: Collection[int], lines: Sequence[Line]) -> Passage | str:
        """The shortest passage that says it, in a cited line if there is one; or else why it is not to be kept."""
        scored = [
            (held, each)
            for each in _passages(lines)
            if (held := share(claim, f"{each.speaker} {each.text}")) >= WORTH_ASKING
            if share(claim, each.text) and particulars(claim) <= content(f"{each.speaker} {each.text}")
        ]
        scored.sort(key=lambda each: (-each[0], bool(each[1].doubt), each[1].line not in cited, len(each[1].text)))
        if scored and (doubt := scored[0][1].doubt):
            return doubt
        for passage in [each for _, each in scored if not each.doubt][:MOST_ASKED]:
            if _is_over(claim, passage.text):
                return UNSUPPORTED
            premises = (
                wording.third_person(passage.text, passage.speaker),
                f'{passage.speaker.capitalize()} said: "{passage.text}"',
            )
            is_quoted = claim.lower() == passage.text.lower().rstrip(".!")
            if is_quoted or self.follows(premises, wording.third_person(claim, passage.speaker)):
                return passage
        return UNSUPPORTED


def particulars(claim: str) -> set[str]:
    """Names and numbers, which the entailment model lets pass too easily."""
    numbers = {each for each in content(claim) if any(map(str.isdigit, each)) and each != "1"}
    return numbers | content(" ".join(entities(claim, opening_words=False)))


def _is_over(claim: str, text: str) -> bool:
    """The entailment model takes "used to smoke" for "smokes"."""
    past = set().union(*map(content, re.findall(r"(?<!am )(?<!'m )\bused to ([^,.;]*?)(?= but | and |[,.;]|$)", text)))
    is_told_as_past = _NEGATION.search(claim) or any(map(wording.is_past, claim.lower().split()))
    return bool(past) and past <= content(claim) and not is_told_as_past


def _passages(lines: Sequence[Line]) -> Iterator[Passage]:
    for number, line in enumerate(lines, 1):
        yield from (Passage(each.text, (line.turn,), number, each.doubt) for each in line.clauses if each.doubt)
        stated = [each.text for each in line.clauses if not each.doubt]
        yield from (Passage(text, (line.turn,), number) for text in _runs(stated))
        if line.lead and line.confirmed:
            for text in _runs([each for each in sentences(line.lead_text) if not stance.is_guess(each)]):
                if not re.search(r" or [^.?!]*\?", text):  # A yes chooses neither.
                    yield Passage(_affirmed(_turned_round(text)), (line.lead, line.turn), number)
        elif line.lead and stated:
            yield Passage(f"{_turned_round(line.lead_text)} {stated[0]}", (line.lead, line.turn), number)
        # "She is a vet" may lean on the message before.
        if number > 1 and stated and (before := lines[number - 2]).turn.speaker == line.turn.speaker:
            yield Passage(" ".join([*sentences(before.text)[-1:], stated[0]]), (before.turn, line.turn), number)


def _runs(parts: Sequence[str]) -> Iterator[str]:
    for start in range(len(parts)):
        for end in range(start + 1, min(len(parts), start + MOST_CLAUSES) + 1):
            yield " ".join(parts[start:end])


def _turned_round(text: str) -> str:
    """The assistant's words as the person would say them."""
    swaps = {
        "i": "the assistant",
        "my": "the assistant's",
        "you": "I",
        "your": "my",
    }
    swaps |= dict.fromkeys(("you're", "you are", "are you"), "I am")
    either = "|".join(sorted(swaps, key=len, reverse=True))
    return re.sub(rf"\b(?:{either})\b", lambda each: swaps[each[0].lower()], text, flags=re.IGNORECASE)


def _affirmed(text: str) -> str:
    return re.sub(r"(?i)^(?:(?:so|and|do|does|shall|should),? )+", "", text).replace("?", ".")
