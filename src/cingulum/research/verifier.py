"""`max` mode: check each item against its own source text, and keep only what bears on the question."""

from collections.abc import Mapping, Sequence
from typing import Literal

from cingulum.errors import ModelUnavailable
from cingulum.models.entailment import Entailer
from cingulum.records import Hit
from cingulum.research import support
from cingulum.research.adviser import Adviser, Grade
from cingulum.research.library import Library
from cingulum.research.listing import labels, said, shown

# Few enough that a small model keeps the numbers straight.
BATCH = 10
SOURCE_CHARACTERS, CONTEXT_CHARACTERS = 1200, 200
# The cross-encoder gives about -11 to what is off the subject, and more than this to 94% of true evidence.
UNRELATED = -9.0


class Verifier:
    def __init__(self, library: Library, adviser: Adviser, entailer: Entailer, question: str) -> None:
        self._library, self._adviser, self._question = library, adviser, question
        self._entailer: Entailer | None = entailer
        self.grades: dict[str, Grade] = {}
        self.by: Literal["model", "local"] = "model" if adviser else "local"

    def check(self, batch: Sequence[Hit], opinions: Mapping[str, float]) -> None:
        """Whatever the language model does not grade, the local models do."""
        sources = [self._library.sources(hit, hit.text) for hit in batch]
        given = self._adviser.grades(list(map(self._entry, batch, sources))) if self._adviser else None
        for at, (hit, its_sources) in enumerate(zip(batch, sources, strict=True)):
            if not (grade := (given or {}).get(at)):
                self.by, grade = "local", self._graded(hit, its_sources, opinions)
            self.grades[hit.id] = grade

    def passed(self, ranked: Sequence[Hit]) -> list[Hit]:
        """What answers, and then what helps."""
        return [hit for grade in ("answers", "helps") for hit in ranked if self.grades.get(hit.id) == grade]

    def _graded(self, hit: Hit, sources: Sequence[Hit], opinions: Mapping[str, float]) -> Grade:
        try:
            if sources and self._entailer and not support.follows(hit.text.partition("\n")[0], sources, self._entailer):
                return "unsupported"
        except ModelUnavailable as error:
            self._entailer = None
            self._library.note(f"Memories were not checked against their sources: {error}.")
        # What a link led to need not look like the question.
        if hit.why.get("links", 0) > hit.score / 2 or opinions.get(hit.id, 0) > UNRELATED:
            return "answers"
        return "unrelated"

    def _entry(self, hit: Hit, sources: Sequence[Hit]) -> str:
        if sources:
            room = SOURCE_CHARACTERS // len(sources)
            drawn_from = " | ".join(shown(said(each), room) for each in sources)
            return f"{labels(hit)} Claim: {shown(hit.text, SOURCE_CHARACTERS)}\n  Source: {drawn_from}"
        whole = f"{hit.speaker}: {hit.text}" if hit.speaker else hit.text
        whole = whole if len(whole) <= SOURCE_CHARACTERS else said(hit)
        entry = f"{labels(hit)} Source: {shown(whole, SOURCE_CHARACTERS)}"
        before = self._library.beside(hit, -1, self._question)
        return (
            f"{entry}\n  In reply to: {shown(before.text[-CONTEXT_CHARACTERS:], CONTEXT_CHARACTERS)}"
            if before
            else entry
        )
