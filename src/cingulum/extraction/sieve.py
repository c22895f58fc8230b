"""Take one window's proposals through the local checks and the write gate."""

import re
from collections.abc import Iterator
from dataclasses import replace

from cingulum.cognition import scopes
from cingulum.cognition.classify import infer_kind
from cingulum.cognition.cues import sentences
from cingulum.cognition.cues.text import find, plain
from cingulum.errors import InvalidInput, NotFound
from cingulum.extraction import grounds, stance, wording
from cingulum.extraction.grounds import Judge, Passage
from cingulum.extraction.passing import Passing
from cingulum.extraction.proposals import Proposal, Proposals, ProposedLink
from cingulum.extraction.window import Window
from cingulum.intake import gate, remember
from cingulum.intake.desk import Desk
from cingulum.intake.duplicates import same_occasion
from cingulum.intake.keeper import Keeper
from cingulum.intake.neighbours import Neighbours, Subject
from cingulum.records import Kind, Memory
from cingulum.reports import Extracted, Skipped
from cingulum.store import links, memories, readings
from cingulum.store.links import Edge
from cingulum.store.write import Operation

KNOWN, DROPPED = "is known already", "was forgotten, replaced or erased after it was said"
NO_LINK = "is a link that was not stated"
MOST_PROPOSALS = 40
NEAREST = 3
# Another memory can only say the same if it has most of the words.
OVERLAP = 0.5
LINK_WEIGHT = 0.8
_STEPS = r"then|first|after|before|steps?|run(?:s|ning)?|by \w+ing|^to \w+"
_LINK_WORDS = {
    "causes": r"because|so|since|therefore|why|due to|caus\w+|le[ad]+s? to|result\w*|thanks to|made",
    "requires": r"need\w*|requir\w+|depend\w*|must|only|without|before|first|ha(?:ve|s) to",
    "part_of": r"part|includ\w+|belong\w*|one of|contain\w*|member|within|inside|consist\w*",
}


class Sieve:
    def __init__(self, desk: Desk, keeper: Keeper, operation: Operation, report: Extracted) -> None:
        self._desk = desk
        self._keeper = keeper
        self._operation = operation
        self._report = report
        self._judge = Judge(keeper.entailer)
        self._passing = Passing(desk.embedder)
        self._neighbours = Neighbours(desk)

    def take(self, proposed: Proposals, window: Window) -> None:
        kept: dict[int, tuple[str, Passage]] = {}
        for number, proposal in enumerate(proposed.memories[:MOST_PROPOSALS], 1):
            for claim in _claims(proposal):
                outcome = self._take(claim, proposal, window)
                if isinstance(outcome, str):
                    self._skip(claim, outcome)
                else:
                    kept.setdefault(number, outcome)
        for link in dict.fromkeys(proposed.links[:MOST_PROPOSALS]):
            if link.source in kept and link.target in kept:
                self._link(link, kept[link.source], kept[link.target], window)
        self._report.degraded = [self._judge.degraded] if self._judge.degraded else []

    def _skip(self, text: str, why: str) -> None:
        self._report.skipped.append(Skipped(gate.Gate().clean(text, "a proposal"), why))

    def _take(self, claim: str, proposal: Proposal, window: Window) -> tuple[str, Passage] | str:
        """The memory's id and its grounds, or why it was skipped."""
        if claim.endswith("?") or stance.is_guess(claim):
            return stance.QUESTION if claim.endswith("?") else stance.GUESS
        if isinstance(passage := self._judge.ground(claim, proposal.turns, window.lines), str):
            return passage
        claim = wording.third_person(claim, passage.speaker)
        if self._passing.is_passing(claim):
            return stance.SMALL_TALK
        try:
            memory = self._draft(claim, proposal, passage)
            if why := self._is_old(memory, passage):
                return why
            saved = self._keeper.admit(memory, self._operation)
        except InvalidInput as error:
            return f"cannot be stored: {error}"
        except NotFound:
            return DROPPED
        self._report.operation = self._report.operation or saved.operation
        if saved.outcome == "duplicate":
            return KNOWN
        self._report.saved.append(saved)
        return saved.id, passage

    def _draft(self, claim: str, proposal: Proposal, passage: Passage) -> Memory:
        turn, kind = passage.turns[-1], _kind(claim, proposal)
        title, at = wording.dated(claim, passage.text, turn.at, is_event=kind == "event")
        memory = remember.draft(
            gate.Gate(),
            title,
            "",
            kind=kind,
            # Inside a project the wording decides, since what is about the user goes to every other project.
            about="user" if not turn.scope and claim.lower().startswith("the user") else None,
            origin="extractor",
            scope=None,
            home_scope=turn.scope,
            at=at,
            now=self._desk.clock(),
        )
        return replace(memory, session=turn.session, sources=tuple(dict.fromkeys(each.id for each in passage.turns)))

    def _is_old(self, memory: Memory, passage: Passage) -> str:
        """The gate knows a rewording. This also knows what says less than a memory does, or than one did."""
        turn, store = passage.turns[-1], self._desk.store.seen_from(scopes.EVERY)
        if readings.was_erased(store, memory, turn.at) or any(
            self._says(each, memory) for each in readings.dropped_since(store.seen_from(turn.scope), turn.at)
        ):
            return DROPPED
        (survey,) = self._neighbours.survey([Subject(memory, turn.scope)])
        near = survey.near[:NEAREST]
        if any(each.relation == "same" and each.memory.scope == memory.scope for each in near):
            return ""  # The gate notes that it was said again.
        return KNOWN if any(each.relation != "replaces" and self._says(each.memory, memory) for each in near) else ""

    def _says(self, other: Memory, memory: Memory) -> bool:
        title = wording.third_person(other.title, "the user")
        return (
            grounds.share(memory.title, title) >= OVERLAP
            and (same_occasion(other, memory) or other.kind != memory.kind)
            and grounds.particulars(memory.title) <= grounds.content(title)
            and self._judge.follows([title], memory.title)
        )

    def _link(
        self, link: ProposedLink, source: tuple[str, Passage], target: tuple[str, Passage], window: Window
    ) -> None:
        """Both ends must come from one message, which has a word for such a tie."""
        line = source[1].line
        is_stated = line == target[1].line and find(_LINK_WORDS[link.type], plain(window.lines[line - 1].text))
        with self._desk.writing(self._operation) as write:
            one, other = memories.with_id(write, source[0]), memories.with_id(write, target[0])
            if not one or not other or one.id == other.id or "quarantined" in (one.standing, other.standing):
                return
            if is_stated:
                links.put(write, Edge(one.ordinal, other.ordinal, link.type, "caller", LINK_WEIGHT, one.at))
                self._report.links += 1
            else:
                self._skip(f"{one.title} ({link.type}) {other.title}", NO_LINK)


def _claims(proposal: Proposal) -> Iterator[str]:
    """One fact each. Steps stay together, and so does a sentence that leans on the one before."""
    text = re.sub(r"^\W*\d+\] *(?:[\w ]{1,30}: )?|^user: ", "", " ".join(gate.text(proposal.text, "a memory").split()))
    whole = proposal.kind == "procedure" and find(_STEPS, plain(text))
    parts = (
        [text] if whole else re.split(r"(?<=[a-z\d]{3}[.!?]) (?=[A-Z])(?!(?:It|He|She|They|His|Her|That|This)\b)", text)
    )
    return (each.rstrip(".! ") for each in parts if sentences(each.rstrip(".! ")))


def _kind(claim: str, proposal: Proposal) -> Kind:
    """A small model's label is little more than chance, so the wording must allow it."""
    inferred, words = infer_kind(claim), plain(claim)
    # "Has lived" goes on.
    happened = any(map(wording.is_past, words.split())) and not find(r"ha(?:s|ve) .*\b(?:since|for)", words)
    if proposal.kind == "procedure" and inferred in ("fact", "rule") and find(_STEPS, words):
        return "procedure"
    if inferred in ("fact", "event"):
        return "event" if happened and "event" in (proposal.kind, inferred) else "fact"
    return inferred
