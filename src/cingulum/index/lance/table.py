"""One table, of words or of vectors. Its position in the feed is a row, so it commits with the data."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, Self

import numpy as np
import pyarrow as pa
from lancedb import AsyncConnection, AsyncTable
from lancedb.index import FTS, IvfSq
from numpy.typing import NDArray

from cingulum.index.lance import contents
from cingulum.index.sight import Sight
from cingulum.index.vectors import Embedded

# Below this many vectors a scan takes a few milliseconds, and is exact.
INDEXED_VECTORS = 8192
PARTITION_ROWS = 512
PROBES = 48
# Each commit adds a fragment, and rows outside an index are scanned.
MOST_FRAGMENTS = 24
MOST_UNINDEXED = 1024
# Bounds what one compaction rewrites.
FRAGMENT_ROWS = 32_768
# Far longer than any other server's commit takes.
VERSIONS_KEPT = timedelta(minutes=15)


class Table:
    """A snapshot, which moves on with `refresh` and `put`."""

    def __init__(self, table: AsyncTable) -> None:
        self._table = table
        self.position = 0

    @classmethod
    async def open(cls, connection: AsyncConnection, name: str, first: pa.Table | None = None) -> Self | None:
        """With `first`, it is made if it is absent."""
        try:
            table = cls(await connection.open_table(name))
        except ValueError as error:
            if "not found" not in str(error):
                raise
            if first is None:
                return None
            table = cls(await connection.create_table(name, first, exist_ok=True))
        if first is not None and "terms" in first.column_names and not await table._table.list_indices():
            # From the start, since the index also says how the rows outside it are cut into tokens.
            config = FTS(base_tokenizer="whitespace", stem=False, remove_stop_words=False, ascii_folding=False)
            await table._table.create_index("terms", config=config, replace=False, exist_ok=True)
        await table._read_position()
        return table

    async def refresh(self) -> None:
        await self._table.checkout_latest()  # type: ignore[no-untyped-call]
        await self._read_position()

    async def _read_position(self) -> None:
        markers = await self._table.query().where("key = 0").select(["position"]).to_list()
        self.position = max((each["position"] for each in markers), default=0)

    async def put(self, rows: pa.Table, ordinals: Sequence[int], position: int) -> None:
        """Every writer changes row 0, so LanceDB runs the loser of a race again, and the later rows win."""
        if "vector" in rows.column_names:
            # A text that became shorter leaves pieces that no new row replaces.
            surplus = f"{contents.among('ordinal', ordinals)} AND position < {position}"
            held = await self._table.query().where(surplus).select(["key"]).to_arrow()
            if len(keys := np.setdiff1d(held["key"].to_numpy(), rows["key"].to_numpy())):
                await self._table.delete(f"{contents.among('key', keys)} AND position < {position}")
        merge = self._table.merge_insert("key").when_matched_update_all(where="target.position <= source.position")
        await merge.when_not_matched_insert_all().execute(rows)
        self.position = max(self.position, position)

    async def tend(self) -> None:
        """Index and compact, once there is enough to be worth it."""
        stats: Any = await self._table.stats()  # A dict, whatever its annotation says.
        indices = list(await self._table.list_indices())
        fragments = stats["fragment_stats"]["num_fragments"] - 2 * stats["num_rows"] // FRAGMENT_ROWS
        is_due = fragments > MOST_FRAGMENTS or any((each.num_unindexed_rows or 0) > MOST_UNINDEXED for each in indices)
        if not indices and stats["num_rows"] >= INDEXED_VECTORS:
            config: Any = IvfSq(distance_type="cosine", target_partition_size=PARTITION_ROWS)
            await self._table.create_index("vector", config=config, replace=False, exist_ok=True)
        if is_due:
            await self._table.optimize(
                cleanup_older_than=VERSIONS_KEPT, compaction_options={"target_rows_per_fragment": FRAGMENT_ROWS}
            )

    async def by_words(self, terms: Sequence[str], limit: int, sight: Sight | None) -> NDArray[np.int64]:
        query = self._table.query().nearest_to_text(" ".join(map(contents.token, terms)), "terms")
        query = query.where(contents.seen(sight)) if sight else query
        found = await query.select(["ordinal", "_score"]).limit(limit).to_arrow()
        return np.asarray(found["ordinal"].to_numpy(), np.int64)

    async def by_meaning(self, vector: NDArray[np.float32], limit: int, sight: Sight | None) -> NDArray[np.int64]:
        query = self._table.query().nearest_to(vector).column("vector").distance_type("cosine")
        query = query.where(contents.seen(sight)) if sight else query
        found = await query.minimum_nprobes(PROBES).select(["ordinal", "_distance"]).limit(limit).to_arrow()
        return np.asarray(found["ordinal"].to_numpy(), np.int64)

    async def held(self, stamps: dict[int, int]) -> list[Embedded]:
        """The vectors of those ordinals whose text still has its stamp."""
        query = self._table.query().where(contents.among("ordinal", stamps))
        rows = (await query.select(["key", "ordinal", "stamp", "vector"]).to_arrow()).sort_by("key")
        if not len(rows):
            return []
        ordinals = rows["ordinal"].to_numpy()
        values = rows["vector"].combine_chunks().flatten().to_numpy().astype(np.float32).reshape(len(rows), -1)
        fits = rows["stamp"].to_numpy() == [stamps[each] for each in ordinals.tolist()]
        items, starts = np.unique(ordinals[fits], return_index=True)
        by_item = np.split(values[fits], starts[1:])
        return [Embedded(item, stamps[item], some) for item, some in zip(items.tolist(), by_item, strict=False)]
