"""Set a memory beside those that are most like it, and judge how each bears on it."""

import threading
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
import simsimd
from numpy.typing import NDArray

from cingulum.cognition import scopes
from cingulum.errors import ModelUnavailable, StorageError
from cingulum.index.columns import Columns
from cingulum.index.index import View
from cingulum.index.rows import Life, Role, life_of, scope_code
from cingulum.index.sight import Sight
from cingulum.index.vectors import quantise
from cingulum.intake import claims
from cingulum.intake.desk import Desk
from cingulum.recall import query
from cingulum.recall.candidates import Nominator, top
from cingulum.recall.matching import Ordinals
from cingulum.records import Memory
from cingulum.store import memories
from cingulum.store.rows import to_memory

NEAREST = 12
# Only the latest memories are compared by meaning, so that a write costs the same in any brain. Words reach the rest.
LATEST = 10_000
UNRELATED_COSINE = 0.25


class Near(NamedTuple):
    """`is_later` if it became true after the memory at the gate. `relation` is that of the later to the earlier."""

    ordinal: int
    memory: Memory
    cosine: float | None
    relation: claims.Relation
    is_later: bool


class Survey(NamedTuple):
    """`whole` is False if the index or the model could not do its part, and the memory must be looked at again."""

    near: list[Near]
    intensity: float = 0.0
    whole: bool = False
    last_ordinal: int = 0


class Subject(NamedTuple):
    """A memory, with its ordinal if it is stored. It is set beside the memories that `scope` sees."""

    memory: Memory
    scope: str
    ordinal: int | None = None


class Neighbours:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._lock = threading.Lock()
        self._listed: tuple[Columns | None, int, Ordinals] = (None, 0, np.zeros(0, np.int64))

    def survey(self, subjects: Sequence[Subject]) -> list[Survey]:
        try:
            return self._desk.index.guarded(lambda: self._survey(subjects))
        except StorageError:  # The write must not fail with the index. Readers report that, and sleep looks again.
            return [Survey([]) for _ in subjects]

    def _survey(self, subjects: Sequence[Subject]) -> list[Survey]:
        desk, embedder = self._desk, self._desk.embedder
        view = desk.index.read(0, embed=False)
        try:
            vectors = self._vectors(view, subjects)
        except ModelUnavailable:
            vectors = None
        tones = desk.faculties.feel(vectors, embedder.name) if embedder and vectors is not None else None
        listed = self._memories(view)
        cosines = self._by_meaning(view, listed[-LATEST:], subjects, vectors)
        has_vectors = vectors is not None and not view.unembedded
        if len(listed) > LATEST or not has_vectors:
            for number, subject in enumerate(subjects):
                self._add_by_words(view, subject, None if vectors is None else vectors[number], cosines[number])
        rows = memories.with_ordinals(desk.store, {ordinal for some in cosines for ordinal in some})
        known = {ordinal: memory for ordinal, row in rows.items() if life_of(memory := to_memory(row)) == Life.CURRENT}
        whole = not view.unindexed and (embedder is None or vectors is not None)
        surveys = []
        for number, (subject, some) in enumerate(zip(subjects, cosines, strict=True)):
            likest = sorted(some.keys() & known.keys() - {subject.ordinal}, key=lambda at: (-(some[at] or 0), -at))
            likest = likest if None in some.values() else likest[:NEAREST]
            near = [_judged(subject, at, known[at], memories.last_stated(rows[at]), some[at]) for at in likest]
            surveys.append(Survey(near, tones[number].intensity if tones else 0.0, whole, len(view.columns.rows) - 1))
        return surveys

    def _vectors(self, view: View, subjects: Sequence[Subject]) -> NDArray[np.float32] | None:
        if not (self._desk.embedder and view.vectors):
            return None
        first, count = view.vectors.spans_of(np.array([each.ordinal or 0 for each in subjects]))
        if count.all() and not view.unembedded:
            return np.asarray(view.vectors.values[first] * view.vectors.pieces["scale"][first, None], np.float32)
        vectors = self._desk.embedder.embed([each.memory.title for each in subjects])
        return vectors if view.vectors.values.shape[1] in (0, vectors.shape[1]) else None

    def _memories(self, view: View) -> Ordinals:
        """The ordinals of all memories. Only the rows that are new since the last call are read."""
        with self._lock:
            columns, read, listed = (
                self._listed if self._listed[0] is view.columns else (view.columns, 0, self._listed[2][:0])
            )
            roles = view.columns.rows["role"]
            self._listed = (
                columns,
                len(roles),
                np.append(listed, read + np.flatnonzero(roles[read:] == Role.MEMORY.value)),
            )
            return self._listed[2]

    def _by_meaning(
        self, view: View, among: Ordinals, subjects: Sequence[Subject], vectors: NDArray[np.float32] | None
    ) -> list[dict[int, float | None]]:
        found: list[dict[int, float | None]] = [{} for _ in subjects]
        if vectors is None or not view.vectors:
            return found
        rows = view.columns.rows
        # A memory's first piece is its title.
        first, count = view.vectors.spans_of(among)
        usable = (count > 0) & (rows["life"][among] == Life.CURRENT.value)
        among, first = among[usable], first[usable]
        if not len(among):
            return found
        asked, scales = quantise(vectors)
        dots = np.asarray(
            simsimd.cdist(asked, view.vectors.values.take(first, axis=0), metric="dot", out_dtype="float32")
        )
        codes, their_scales = rows["scope"][among], view.vectors.pieces["scale"][first]
        weights = {
            scope: their_scales * np.isin(codes, np.array(list(map(scope_code, scopes.lineage(scope))), np.uint64))
            for scope in {each.scope for each in subjects}
        }
        for subject, some, row, scale in zip(subjects, found, dots, scales, strict=True):
            cosines = row * weights[subject.scope] * scale
            best = top(cosines, NEAREST + (subject.ordinal is not None))
            some |= {int(among[at]): min(1.0, float(cosines[at])) for at in best if cosines[at] >= UNRELATED_COSINE}
        return found

    def _add_by_words(
        self, view: View, subject: Subject, vector: NDArray[np.float32] | None, found: dict[int, float | None]
    ) -> None:
        terms = query.read(subject.memory.title, subject.memory.at, view).terms
        ordinals = Nominator(view, Sight(subject.scope, "memories")).by_words(terms, NEAREST)
        cosines: list[float | None] = [None] * len(ordinals)
        if vector is not None and view.vectors and len(view.vectors.pieces):
            first, count = view.vectors.spans_of(ordinals)
            dots = view.vectors.values[first] @ (vector / np.linalg.norm(vector)) * view.vectors.pieces["scale"][first]
            cosines = [min(1.0, float(dot)) if has else None for dot, has in zip(dots, count, strict=True)]
        for ordinal, cosine in zip(ordinals.tolist(), cosines, strict=True):
            if cosine is None or cosine >= UNRELATED_COSINE:
                found.setdefault(ordinal, cosine)


def may_change(older: Memory, newer: Memory) -> bool:
    """What happened or failed stays so, and the headings of two documents claim nothing."""
    if all(each.body and claims.is_heading(each.title) for each in (older, newer)):
        return False
    return older.kind != "event" and "scar" not in (older.kind, newer.kind)


def _judged(subject: Subject, ordinal: int, other: Memory, stated: datetime, cosine: float | None) -> Near:
    memory = subject.memory
    is_later = (stated, ordinal) > (memory.at, subject.ordinal or ordinal + 1)
    older, newer = (memory, other) if is_later else (other, memory)
    relation = claims.compare(older.title, newer.title, cosine)
    if relation in ("replaces", "may_replace"):
        if not may_change(older, newer):
            relation = "unrelated"
        # A procedure changes by being demonstrated, and notes imported with one date are in no known order.
        elif older.kind == "procedure" or older.scope != newer.scope or (subject.ordinal and older.at == newer.at):
            relation = "may_replace"
    return Near(ordinal, other, cosine, relation, is_later)
