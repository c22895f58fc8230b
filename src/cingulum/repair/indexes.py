"""The index, compared with the record. Its files are mapped to be read only."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import tantivy
from numpy.typing import DTypeLike, NDArray

from cingulum.index import checksums
from cingulum.index.generation import LAYOUT, folder_of
from cingulum.index.rows import ROW, TERM, Described, Life, describe, life_of, stamp_of
from cingulum.index.vectors import MODEL_FILE, PIECE, SPAN
from cingulum.index.words import SCHEMA
from cingulum.repair.findings import MOST_NAMED, REPAIR, Damage, Home, refusal
from cingulum.store import feed
from cingulum.store.aside import Aside
from cingulum.store.rows import BATCH, batches, digest
from cingulum.store.store import Store

# A vector times its scale has length 1, to the precision of a float32, so the scale serves as its checksum.
LENGTH_TOLERANCE = 1e-6
VECTORS_AT_ONCE = 20_000
_NAMES = ROW.names or ()
# The days that a text speaks of depend on the time zone in which it was indexed.
_DAYS = ("refers_from", "refers_to")
_COMPARED = [name for name in _NAMES if name not in ("terms_start", "terms_count", "next", *_DAYS)]
_AROUND_STAMP = ["scope", "at", "until", "fading_since", "session", "previous", "speaker", "role"]
_EVERY_CHANGE = 1 << 62


class _Fault(Exception):
    def __init__(self, path: Path, problem: str) -> None:
        self.path, self.problem = path, problem


class _Reworded(Exception):
    """Rows that are whole, and were made from other words than the record has now. It gives their ordinals."""


def examine(home: Home) -> Iterator[Damage]:
    """An index that is absent or behind is not damaged: it catches up by itself."""
    if not home.store:
        return
    head = feed.head(home.store)
    root = folder_of(home.folder / "index" / home.owner, head)
    parts = [(root / "columns", _columns), (root / f"words-{head.erasure}", _words)]
    for folder, check in [*parts, *((each, _vectors) for each in sorted(root.glob("vectors-*")))]:
        try:
            if folder.is_dir():
                for path in folder.iterdir():
                    if problem := refusal(path, writing=True):
                        raise _Fault(path, problem)
                check(folder, home.store)
        except _Reworded as error:
            yield _reworded(home, home.store, root, error.args[0])
            return
        except OSError as error:
            yield _damage(folder, Path(error.filename or folder), f"cannot be read: {error.strerror}")
        except _Fault as fault:
            yield _damage(folder, fault.path, fault.problem)


def seen(home: Home) -> int:
    """The position that the columns reached, if their rows bear it out. Otherwise 0."""
    assert home.store
    head = feed.head(home.store)
    folder = folder_of(home.folder / "index" / home.owner, head) / "columns"
    with suppress(_Fault, OSError):
        position, count, *_ = _counters(folder, 5)
        last = _array(folder / "rows", ROW, count)["role"][-1:]
        if position <= head.feed or (last.any() and not feed.entries(home.store, [count - 1])):
            return position
    return 0


def last_rows(folder: Path, owner: str) -> NDArray[Any] | None:
    """Of the latest build, for when the record cannot say which is its own."""
    with suppress(_Fault, OSError, ValueError):
        rows = max((folder / "index" / owner).glob(f"{LAYOUT}-*/columns/rows"), key=lambda each: each.stat().st_mtime)
        return np.array(_array(rows, ROW, _counters(rows.parent, 5)[1]))
    return None


def _damage(part: Path, path: Path, problem: str) -> Damage:
    remedy = f"{REPAIR} sets it aside, and builds that part of the index again from the record."
    return Damage("index", path, problem, remedy, lambda aside: aside.take(part))


def _reworded(home: Home, store: Store, root: Path, ordinals: list[int]) -> Damage:
    items = [entry.item for entry in feed.entries(store, ordinals[:MOST_NAMED]).values()]
    names = ", ".join(f"{each.id} of {each.session}" if each.session else each.id for each in items)

    def mend(aside: Aside) -> list[str]:
        aside.take(root)
        return [f"Their first words cannot be derived, so these stay as they are now: {names}."]

    problem = f"has other words than were indexed, in {len(ordinals):,} items ({names})"
    remedy = f"`cingulum restore` brings back a backup, or {REPAIR} indexes them as they are now."
    return Damage("record", home.folder / "brain.db", problem, remedy, mend)


def _array(path: Path, dtype: DTypeLike, length: int) -> NDArray[Any]:
    if not length:
        return np.zeros(0, dtype)
    if not path.exists():
        raise _Fault(path, "is missing")
    if path.stat().st_size < length * np.dtype(dtype).itemsize:
        raise _Fault(path, f"is shorter than {path.parent.name}/counters says")
    return np.asarray(np.memmap(path, dtype, "r", shape=(length,)))


def _counters(folder: Path, count: int) -> list[int]:
    if all(each.name in (MODEL_FILE, "lock") for each in folder.iterdir()):
        return [0] * count
    values = _array(folder / "counters", np.int64, count)
    if (values < 0).any():
        raise _Fault(folder / "counters", "holds impossible numbers")
    return list(values.tolist())


def _pending(folder: Path, store: Store, position: int) -> set[int]:
    """The items that a part may rightly lag on."""
    if position > feed.head(store).feed:
        raise _Fault(folder / "counters", "is ahead of the record")
    return set(feed.after(store, position, _EVERY_CHANGE)[1])


def _columns(folder: Path, store: Store) -> None:
    position, count, term_count, texts, length = _counters(folder, 5)
    rows, terms = _array(folder / "rows", ROW, count), _array(folder / "terms", TERM, term_count)
    _pending(folder, store, position)
    ordinals = feed.after(store, 0, position)[1]
    if ordinals and ordinals[-1] >= count:
        raise _Fault(folder / "counters", "counts too few rows")
    wrong: dict[int, str] = {}
    reworded: set[int] = set()
    for some in batches(range(count), BATCH):
        entries = feed.entries(store, list(some))
        described = [describe(entries[each]) if each in entries else Described({}, []) for each in some]
        wanted = np.array([tuple(each.row.get(name, 0) for name in _NAMES) for each in described], ROW)
        held = rows[some[0] : some[-1] + 1]
        same = held[_COMPARED] == wanted[_COMPARED]
        for name in _DAYS:
            same &= (held[name] >= 0) & (held[name] <= date.max.toordinal())
        # Damage to a row would not stop short of the numbers on either side of its text's checksum.
        is_whole = (held[_AROUND_STAMP] == wanted[_AROUND_STAMP]) & (held["terms_count"] <= term_count)
        reworded.update((np.flatnonzero(is_whole & (held["stamp"] != wanted["stamp"])) + some[0]).tolist())
        for ordinal, row, is_same, each in zip(some, held, same, described, strict=True):
            start, size = int(row["terms_start"]), int(row["terms_count"])
            if not is_same or size != len(each.terms) or not 0 <= start <= term_count - size:
                wrong[ordinal] = "rows"
            elif terms[start : start + size].tolist() != each.terms:
                wrong[ordinal] = "terms"
    pending = _pending(folder, store, position)
    if wrong.keys() - pending and wrong.keys() - pending <= reworded:
        raise _Reworded(sorted(reworded - pending))
    if names := [name for ordinal, name in wrong.items() if ordinal not in pending]:
        raise _Fault(folder / min(names), f"differs from the record in {len(names):,} of {count - 1:,} items")
    follows = np.flatnonzero(rows["next"][: count if not pending else 0])
    after = rows["next"][follows]
    if (after >= count).any() or ((rows["previous"][after] != follows) & (rows["role"][after] > 0)).any():
        raise _Fault(folder / "rows", "has turns out of order")
    if not pending and (texts, length) != (int(np.count_nonzero(rows["length"])), int(rows["length"].sum())):
        raise _Fault(folder / "counters", "has totals that differ from the rows")


def _words(folder: Path, store: Store) -> None:
    position, highest = _counters(folder, 2)
    _pending(folder, store, position)
    if not position:
        return
    for name in (checksums.META, ".managed.json"):
        try:
            json.loads((folder / name).read_bytes())
        except ValueError:
            raise _Fault(folder / name, "is garbled") from None
    try:
        for path in checksums.segment_files(folder):
            if not checksums.is_intact(path):
                raise _Fault(path, "does not match its checksum")
        searcher = tantivy.Index(SCHEMA, str(folder)).searcher()
        hits = searcher.search(tantivy.Query.all_query(), max(1, searcher.num_docs), count=False).hits
        held = set(searcher.fast_field_values("ordinal", [address for _, address in hits]))
    except ValueError:
        raise _Fault(folder / checksums.META, "is garbled") from None
    applied = feed.after(store, 0, position)[1]
    if highest < max(applied, default=0):
        raise _Fault(folder / "counters", "counts too few items")
    shown = {
        ordinal
        for some in batches(applied)
        for ordinal, entry in feed.entries(store, some).items()
        if life_of(entry.item) != Life.HIDDEN
    }
    if wrong := (held ^ shown) - _pending(folder, store, position):
        raise _Fault(folder / checksums.META, f"lists words that differ from the record in {len(wrong):,} items")


def _vectors(folder: Path, store: Store) -> None:
    model = folder / MODEL_FILE
    if model.exists() and folder.name != f"vectors-{digest(model.read_text('utf-8', 'replace'))}":
        raise _Fault(model, "does not name the model of these vectors")
    position, count, span_count, width = _counters(folder, 4)
    if count and not width:
        raise _Fault(folder / "counters", "holds impossible numbers")
    spans, pieces = _array(folder / "spans", SPAN, span_count), _array(folder / "pieces", PIECE, count)
    values = _array(folder / "values", np.int8, count * width).reshape(count, width)
    sizes = spans["count"].astype(np.int64)
    if (spans["first"] + sizes > count).any() or sizes.sum() > count:
        raise _Fault(folder / "spans", "points past the vectors")
    at = np.repeat(spans["first"] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
    if (pieces["ordinal"][at] != np.repeat(np.arange(span_count), sizes)).any():
        raise _Fault(folder / "pieces", "does not agree with spans")
    for start in range(0, count, VECTORS_AT_ONCE):
        some = slice(start, start + VECTORS_AT_ONCE)
        lengths = np.linalg.norm(values[some].astype(np.float32), axis=1)
        is_right = np.abs(np.maximum(lengths, 1) * pieces["scale"][some].astype(np.float64) - 1) < LENGTH_TOLERANCE
        if not (is_right | ((lengths == 0) & (pieces["ordinal"][some] == 0))).all():
            raise _Fault(folder / "values", "holds vectors that do not match their scales in pieces")
    stamps = {
        ordinal: stamp_of(entry.item)
        for some in batches(feed.after(store, 0, position)[1])
        for ordinal, entry in feed.entries(store, some).items()
    }
    wrong = {each for each, stamp in stamps.items() if stamp != (spans["stamp"][each] if each < span_count else 0)}
    if wrong := wrong - _pending(folder, store, position):
        raise _Fault(folder / "spans", f"differs from the record in {len(wrong):,} items")
