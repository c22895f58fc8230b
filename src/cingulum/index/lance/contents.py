"""The rows of the two tables, made from the local cache, and the filters on them. No row holds text."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cingulum.index.columns import Columns
from cingulum.index.rows import IN_DETAILS, IN_TITLE, KINDS, TIMES, Life, Role
from cingulum.index.sight import Sight
from cingulum.index.terms import code
from cingulum.index.vectors import VectorsView

# A row's key is its item's ordinal times this, plus the number of its piece. Key 0 holds the table's position.
KEYS_PER_ITEM = 256
_FILTERED = ("stamp", "at", "life", "role", "kind", "session")


def token(term: str) -> str:
    """The tables know a word by its code, as the columns do. An entity's term is its code already."""
    return term[1:] if term.startswith("@") else str(code(term))


def _shared(rows: NDArray[Any], ordinals: NDArray[np.int64], pieces: Any, position: int) -> dict[str, Any]:
    return {
        "key": ordinals * KEYS_PER_ITEM + pieces,
        "ordinal": ordinals,
        "position": np.full(len(rows), position, np.int64),
        # LanceDB's SQL has no unsigned numbers.
        "scope": (rows["scope"] >> np.uint64(1)).astype(np.int64),
        **{name: rows[name].astype(np.int64) for name in _FILTERED},
    }


def _with_marker(columns: dict[str, Any], position: int, **filler: Any) -> pa.Table:
    rows = pa.table(columns)
    marker = dict.fromkeys(columns, 0) | {"position": position} | filler
    return pa.concat_tables([pa.Table.from_pylist([marker], rows.schema), rows]).combine_chunks()


def words(columns: Columns, ordinals: NDArray[np.int64], position: int) -> pa.Table:
    rows = columns.rows.take(ordinals)
    texts = [
        "".join(
            f"{term} " * max(1, (mark & TIMES) + bool(mark & (IN_TITLE | IN_DETAILS)))
            for term, mark in (columns.terms_of(row).tolist() if row["life"] != Life.HIDDEN.value else ())
        )
        for row in rows
    ]
    return _with_marker(
        {**_shared(rows, ordinals, 0, position), "terms": pa.array(texts, pa.string())}, position, terms=""
    )


def vectors(columns: Columns, cached: VectorsView, ordinals: NDArray[np.int64], position: int) -> pa.Table:
    """An item whose vectors are not those of its text is left out: it has changed, and comes again in the feed."""
    ordinals = ordinals[ordinals < len(cached.spans)]
    rows = columns.rows.take(ordinals)
    first, count = cached.spans_of(ordinals)
    count *= (rows["stamp"] > 0) & (cached.spans["stamp"][ordinals] == rows["stamp"])
    owners = np.repeat(ordinals, count)
    pieces = np.arange(len(owners)) - np.repeat(np.cumsum(count) - count, count)
    # Half floats hold the cache's whole numbers exactly, so a vector comes back as it went.
    values = cached.values[np.repeat(first, count) + pieces].astype(np.float16)
    listed = pa.FixedSizeListArray.from_arrays(pa.array(values.ravel()), cached.values.shape[1])
    shared = _shared(np.repeat(rows, count), owners, pieces, position)
    return _with_marker({**shared, "vector": listed}, position, vector=np.ones(values.shape[1], np.float16))


def among(column: str, numbers: Any) -> str:
    return f"{column} IN ({', '.join(str(int(each)) for each in numbers)})"


def seen(sight: Sight) -> str:
    """It only saves places: the columns and the record check each nominee again."""
    clauses = [f"life = {Life.CURRENT.value}" if sight.as_of is None else f"life != {Life.HIDDEN.value}"]
    if codes := sight.scope_codes:
        clauses.append(among("scope", [each >> 1 for each in codes]))
    if sight.within != "all":
        clauses.append(f"role {'=' if sight.within == 'memories' else '!='} {Role.MEMORY.value}")
    if sight.kinds:
        clauses.append(among("kind", map(KINDS.index, sight.kinds)))
    if sight.stretch:
        clauses.append(f"`session` = {sight.stretch[0]}")
    if sight.since is not None:
        clauses.append(f"`at` >= {sight.since}")
    if sight.latest is not None:
        clauses.append(f"`at` <= {sight.latest}")
    return " AND ".join(clauses)
