"""int8 vectors, one for each piece of each item, appended in any order and scanned whole."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import simsimd
from numpy.typing import NDArray

from cingulum.errors import ModelUnavailable
from cingulum.index.arrays import Counters, MappedArray, locked
from cingulum.index.columns import Columns

PIECE = np.dtype([("ordinal", "u4"), ("scale", "f4")])
SPAN = np.dtype([("first", "u4"), ("count", "u4"), ("stamp", "u4")])
# An append takes milliseconds.
LOCK_SECONDS = 30.0
MODEL_FILE = "model"


class Embedded(NamedTuple):
    ordinal: int
    stamp: int
    vectors: NDArray[np.float32]


def dots(rows: NDArray[np.float32], others: NDArray[np.float32]) -> NDArray[np.float32]:
    """`rows @ others.T` on one thread. BLAS shares out even a small product, and waits tens of ms for a busy core."""
    if not (rows.size and others.size):
        return np.zeros((len(rows), len(others)), np.float32)
    rows, others = np.ascontiguousarray(rows, np.float32), np.ascontiguousarray(others, np.float32)
    return np.asarray(simsimd.cdist(rows, others, metric="dot", out_dtype="float32"))


def quantise(vectors: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Each row uses the whole int8 range. Times its scale, it is a unit vector."""
    peak = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), np.finfo(np.float32).tiny * 127)
    rounded = np.rint(vectors / peak * 127).astype(np.float32)
    return rounded.astype(np.int8), (1 / np.maximum(np.linalg.norm(rounded, axis=1), 1)).astype(np.float32)


class Vectors:
    """The vectors of one model. An item is up to date when its span carries the stamp of its row."""

    def __init__(self, folder: Path, model: str | None = None) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        if model and not (folder / MODEL_FILE).exists():
            (folder / MODEL_FILE).write_text(model, encoding="utf-8")
        self.counters = Counters(folder / "counters", "position", "pieces", "spans", "width")
        self._folder = folder
        self._pieces = MappedArray(folder / "pieces", PIECE)
        self._spans = MappedArray(folder / "spans", SPAN)
        self._values = MappedArray(folder / "values", np.int8)

    def view(self) -> "VectorsView":
        # Spans are counted first, so that none points past the pieces for long.
        spans = self._spans.view(self.counters["spans"])
        count, width = self.counters["pieces"], self.counters["width"]
        return VectorsView(spans, self._pieces.view(count), self._values.view(count * width).reshape(count, width))

    def stale(self, columns: Columns, among: NDArray[np.int64] | None) -> NDArray[np.int64]:
        """The ordinals, of these or of all, whose vectors are missing or no longer match their text."""
        rows, have = columns.rows, self._spans.view(self.counters["spans"])["stamp"]
        among = np.arange(len(rows)) if among is None else among[among < len(rows)]
        wanted, known = rows["stamp"][among], among < len(have)
        wanted[known] ^= have[among[known]]
        return np.asarray(among[wanted != 0])

    def put(self, columns: Columns, embedded: Sequence[Embedded]) -> None:
        with locked(self._folder / "lock", LOCK_SECONDS):
            rows = columns.rows
            spans = self._spans.grow(len(rows))
            # An item may have been changed or erased while it was being embedded, or embedded by another process.
            fresh = [
                each for each in embedded if rows["stamp"][each.ordinal] == each.stamp != spans["stamp"][each.ordinal]
            ]
            self._clear(spans[[each.ordinal for each in fresh]])
            first = self._append([each for each in fresh if len(each.vectors)])
            for each in fresh:
                spans[each.ordinal] = (first, len(each.vectors), each.stamp)
                first += len(each.vectors)
            self._spans.sync()
            self.counters["spans"] = len(spans)

    def sweep(self, columns: Columns) -> None:
        """Zero the vectors of every erased item, since a vector gives its text away."""
        with locked(self._folder / "lock", LOCK_SECONDS):
            view = self.view()
            ordinals = view.pieces["ordinal"]
            gone = (columns.rows["stamp"][ordinals] == 0) & (ordinals > 0)
            erased = ordinals[gone]
            view.spans[erased[erased < len(view.spans)]] = 0
            view.values[gone] = 0
            view.pieces[gone] = 0
            # A writer that was cut short leaves values that it had yet to count.
            self._values.view(self._values.length())[view.values.size :] = 0
            for array in (self._values, self._pieces, self._spans):
                array.sync()

    def _clear(self, spans: NDArray[Any]) -> None:
        view = self.view()
        for first, count, _ in spans[spans["count"] > 0]:
            view.values[first : first + count] = 0
            view.pieces[first : first + count] = 0

    def _append(self, embedded: Sequence[Embedded]) -> int:
        first = self.counters["pieces"]
        if embedded:
            values, scales = quantise(np.concatenate([each.vectors for each in embedded]))
            width = _same_width(self.counters["width"] or values.shape[1], values.shape[1])
            end = first + len(values)
            self._values.grow(end * width)[first * width :] = values.ravel()
            pieces = self._pieces.grow(end)[first:]
            pieces["ordinal"] = np.repeat([each.ordinal for each in embedded], [len(each.vectors) for each in embedded])
            pieces["scale"] = scales
            self._values.sync()
            self._pieces.sync()
            self.counters["width"] = width
            self.counters["pieces"] = end
        return first


def _same_width(stored: int, given: int) -> int:
    if stored != given:
        raise ModelUnavailable(f"the embedder now gives {given} dimensions, not {stored}; run `cingulum reindex`")
    return stored


class VectorsView(NamedTuple):
    spans: NDArray[Any]
    pieces: NDArray[Any]
    values: NDArray[np.int8]

    def cosines(self, vector: NDArray[np.float32], pieces: Any = slice(None)) -> NDArray[np.float32]:
        """Of these pieces, or of all."""
        if not len(values := self.values[pieces]):
            return np.zeros(0, np.float32)
        _same_width(self.values.shape[1], len(vector))
        query, scale = quantise(vector[None])
        cosines = np.asarray(simsimd.cdist(query, np.ascontiguousarray(values), metric="dot", out_dtype="float32"))[0]
        cosines *= self.pieces["scale"][pieces]
        cosines *= scale[0]
        return np.asarray(cosines, np.float32)

    def spans_of(self, ordinals: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each item's first piece and number of pieces, which is 0 if it has no vector yet."""
        if not len(self.spans):
            return np.zeros_like(ordinals), np.zeros_like(ordinals)
        spans = self.spans[np.where(ordinals < len(self.spans), ordinals, 0)]
        first, count = spans["first"].astype(np.int64), spans["count"].astype(np.int64)
        whole = first + count <= len(self.pieces)
        return first * whole, count * whole
