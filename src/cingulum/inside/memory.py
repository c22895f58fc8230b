"""One memory with all that surrounds it, its history, and the changes that only its own page makes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Row

from cingulum.attention.reach import Reach
from cingulum.cognition import strength
from cingulum.cognition.confidence import DOUBTFUL, EVIDENCE
from cingulum.errors import InvalidInput, NotFound
from cingulum.recall import profile
from cingulum.records import LinkMaker, LinkType, Memory, StoredTurn, Version
from cingulum.reports import Profile
from cingulum.store import dossier, erase, memories, veiling
from cingulum.store.rows import to_memory, to_trace, to_turn

MOST_LINKS, MOST_REPLACED, MOST_SOURCES, CHANGES_A_PAGE = 30, 20, 8, 20
# Of a memory that names only its session: how many of the turns before it are weighed, and how many are quoted.
TURNS_WEIGHED, TURNS_QUOTED, CHARACTERS_WEIGHED = 12, 2, 2000
# An operation that changed more, such as an import or a night, is not taken back from one memory's page.
MOST_UNDONE_WITH_IT = 3


class Tie(NamedTuple):
    type: LinkType
    outward: bool
    made_by: LinkMaker
    other: Memory


class Change(NamedTuple):
    """One version, and the one before. `others` is set on the change that can be undone: how many more it touched."""

    version: Version
    before: Memory | None
    undone: bool
    others: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Dossier:
    """`turns` are those that it was drawn from, or else those said as it was written. `titles` are their sessions'."""

    profile: Profile
    label: str
    curve: strength.Curve
    successor: Memory | None
    replaced: Sequence[Memory]
    ties: Sequence[Tie]
    has_more_ties: bool
    drawn_from: Sequence[Memory]
    turns: Sequence[StoredTurn]
    titles: dict[str, str]


class Memories:
    def __init__(self, reach: Reach) -> None:
        self._desk, self._keeper = reach.desk, reach.keeper

    def get(self, id: str) -> Memory:
        return to_memory(self._desk.memory(id))

    def dossier(self, id: str) -> Dossier:
        store, row = self._desk.store, self._desk.memory(id)
        known, cited = profile.of(store, row, self._desk.clock(), with_links=False), row.sources[:MOST_SOURCES]
        turns = [each for each in dossier.turns_named(store, cited) if each.state != "forgotten"]
        if row.session and not row.sources:
            turns = _likest(known.memory, dossier.said_by(store, row.session, row.written_at, TURNS_WEIGHED))
        successors = dossier.memories_named(store, [row.replaced_by] if row.replaced_by else [])
        ties = self._ties(row.ordinal)
        return Dossier(
            profile=known,
            label=_label(known),
            curve=strength.curve(known.memory, to_trace(row)),
            successor=next(map(to_memory, successors), None),
            replaced=self.replaced(row.id),
            ties=ties[:MOST_LINKS],
            has_more_ties=len(ties) > MOST_LINKS,
            drawn_from=list(map(to_memory, dossier.memories_named(store, cited))),
            turns=list(map(to_turn, turns)),
            titles=dossier.titles(store, [each.session for each in turns]),
        )

    def replaced(self, id: str) -> list[Memory]:
        """What it took the place of, or absorbed."""
        return list(map(to_memory, dossier.replaced_by(self._desk.store, id, MOST_REPLACED)))

    def _ties(self, ordinal: int) -> list[Tie]:
        """Disputes first, then evidence. A link that several made is told once, as the caller's if it is."""
        edges = dossier.linked(self._desk.store, ordinal, MOST_LINKS + 1)
        rows = memories.with_ordinals(self._desk.store, {edge.other for edge in edges})
        ties: dict[object, Tie] = {}
        for edge in sorted(edges, key=lambda edge: edge.made_by):
            if (row := rows.get(edge.other)) and row.state != "forgotten":
                outward = edge.source == ordinal or edge.type in ("related", "contradicts")
                ties.setdefault((edge.type, outward, row.id), Tie(edge.type, outward, edge.made_by, to_memory(row)))
        return sorted(
            ties.values(),
            key=lambda tie: (tie.type not in ("contradicts", "replaces"), tie.type not in EVIDENCE, tie.type),
        )

    def history(self, id: str, newest: int = 0) -> list[Change]:
        """A page of changes, newest first."""
        store, row = self._desk.store, self._desk.memory(id)
        found = dossier.versions_from(store, row.ordinal, min(newest or row.version, row.version), CHANGES_A_PAGE + 1)
        standing = next((each for each in found if each.operation == row.operation), None)
        others = self._undone_with(row.ordinal, row.operation)
        return [
            Change(
                Version(
                    memory=to_memory(each),
                    action=each.action or "",
                    actor=each.actor or "",
                    at=each.changed_at,
                    operation=each.operation,
                ),
                to_memory(before) if before else None,
                bool(each.undone),
                # To take back a lone memory's arrival is only to forget it.
                others if each is standing and (before or others) else None,
            )
            for each, before in zip(found[:CHANGES_A_PAGE], [*found[1:], None], strict=False)
        ]

    def _undone_with(self, ordinal: int, operation: str) -> int | None:
        changed = dossier.changed_by(self._desk.store, operation, MOST_UNDONE_WITH_IT + 2)
        return len(changed) - 1 if ordinal in changed and len(changed) - 1 <= MOST_UNDONE_WITH_IT else None

    def check_undoable(self, id: str, operation: str) -> None:
        row = self._desk.memory(id)
        if row.operation != operation or self._undone_with(row.ordinal, operation) is None:
            raise InvalidInput("that is no longer this memory's last change, and nothing was undone; reload its page")

    def version(self, id: str, number: int) -> Memory:
        row = self._desk.memory(id)
        if not 0 < number <= row.version:
            raise NotFound(f"that memory has no version {number}")
        return to_memory(dossier.versions_from(self._desk.store, row.ordinal, number, 1)[0])

    def bring_back(self, id: str) -> str | None:
        """As it was before it was forgotten, even where that was one part of a larger change."""
        id = self._desk.memory(id).id
        with self._desk.writing(self._desk.operation("bring back")) as write:
            row = memories.with_id(write, id)
            if row is None or row.state != "forgotten":
                raise InvalidInput("that memory is not forgotten")
            memories.change(write, row, state="outdated" if row.until or row.replaced_by else "current")
            veiling.follow(write, [id])
        # Another may have taken its place meanwhile.
        if (row := self._desk.memory(id)).state == "current" and row.standing != "quarantined":
            self._keeper.compare_these([row], write.operation)
            self._desk.tell_followers()
        return write.operation_id

    def shelved(self, ids: Sequence[str]) -> list[str]:
        return erase.shelved(self._desk.store, ids)

    def turns(self, ids: Sequence[str]) -> list[StoredTurn]:
        return list(map(to_turn, dossier.turns_named(self._desk.store, ids)))


def _likest(memory: Memory, turns: Sequence[Row[Any]]) -> list[Row[Any]]:
    """Those that share most of its words, in the order said. A long word tells more, and the later turn wins a tie."""
    texts = [memory.text, *(turn.text for turn in turns)]
    own, *said = (set(re.findall(r"\w+", text[:CHARACTERS_WEIGHED].lower())) for text in texts)
    ranked = sorted(range(len(turns)), key=lambda at: sum(len(word) ** 2 for word in own & said[at]))
    return [turns[at] for at in sorted(ranked[-TURNS_QUOTED:])]


def _label(known: Profile) -> str:
    if known.memory.standing == "quarantined":
        return "quarantined"
    if known.confidence < DOUBTFUL:
        return "guess"
    return "solid" if known.memory.standing == "verified" else "reconstruction"
