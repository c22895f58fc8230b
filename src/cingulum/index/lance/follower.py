"""Keep LanceDB up with the record from a thread of its own, so that no write waits for it."""

import logging
import threading
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cingulum.errors import Error
from cingulum.index.generation import LAYOUT, Generation
from cingulum.index.lance import contents
from cingulum.index.lance.place import TEND_SECONDS, Place, TooSlow
from cingulum.index.lance.table import Table
from cingulum.index.nominees import Nominees, Search, Unreachable
from cingulum.index.sight import Sight
from cingulum.models.breaker import Breaker
from cingulum.store import feed
from cingulum.store.rows import batches, digest
from cingulum.store.store import Store

T = TypeVar("T")
Rows = Callable[[NDArray[np.int64], int], pa.Table]
Ask = Callable[[Table, Any, int, Sight | None], Coroutine[Any, Any, NDArray[np.int64]]]
log = logging.getLogger("cingulum")

COMMIT_ENTRIES = 4096
# Writes that come close together share a commit.
GATHER_SECONDS = 0.5
WRITE_SECONDS = 120.0
# A reader may be waiting for this many, so they get only `index.seconds`.
FEW_VECTORS = 64
# Closing waits this many times `index.seconds` for the last commit. What is left is the next process's.
CLOSING_WAITS = 3

_NONE = np.zeros(0, np.int64)


def _prefix(generation: Generation, model: str | None = None) -> str:
    return f"{f'vectors-{digest(model)}' if model else 'words'}-{LAYOUT}-{generation.head.epoch}-"


def _name(generation: Generation, model: str | None = None) -> str:
    """An erase changes the names, since only dropping a table is sure to empty its dictionary and its centroids."""
    return f"{_prefix(generation, model)}{generation.head.erasure}"


class Lance:
    """`current` gives the local cache, whose rows and vectors are what the tables are made from."""

    def __init__(self, place: Place, store: Store, model: str | None, current: Callable[[], Generation]) -> None:
        self._place, self._store, self._model, self._current = place, store, model, current
        self._breaker = Breaker(Unreachable)
        self._tables: dict[str, Table] = {}
        # The cache and its positions, when the tables last agreed with it and no earlier table was left.
        self._synced: tuple[Generation | None, int, int] = (None, 0, 0)
        self._syncing, self._starting = threading.Lock(), threading.Lock()
        self._closing = threading.Event()
        self._worker: threading.Thread | None = None
        self._woken = False

    @property
    def problem(self) -> str:
        return self._breaker.problem

    def leftovers(self, generation: Generation) -> list[str]:
        is_swept = (swept := self._synced[0]) and _name(swept) == _name(generation)
        return [] if is_swept else [f"the earlier tables in {self._place.url}, until it can be reached"]

    def nominees(self, generation: Generation, most_behind: int) -> Nominees:
        """A table that is absent, or too far behind, nominates nothing, and the local cache does it meanwhile."""
        self.wake()

        def search(model: str | None, ask: Ask) -> Search | None:
            name = _name(generation, model)
            table = self._tables.get(name) or self._guarded(lambda: self._open(name))
            if not table or generation.columns.position - (position := table.position) > most_behind:
                return None
            if position > generation.columns.position and position > feed.head(self._store).feed:
                return None
            tail = np.array(feed.after(self._store, position, most_behind)[1], np.int64)
            return Search(partial(self._search, name, ask), tail)

        return Nominees(search(None, Table.by_words), search(self._model, Table.by_meaning) if self._model else None)

    def _search(self, name: str, ask: Ask, sought: Any, limit: int, sight: Sight | None = None) -> NDArray[np.int64]:
        def attempt() -> NDArray[np.int64]:
            if not (table := self._open(name)):
                raise Unreachable(f"LanceDB at {self._place.url} has lost a table")
            return self._place.call(ask(table, sought, limit, sight))

        return self._guarded(attempt) if len(sought) else _NONE

    def supply(self, generation: Generation, ordinals: Sequence[int]) -> list[int]:
        """Copy into the cache the vectors that any server has made for these. Gives those that are still to embed."""
        missing = dict(zip(ordinals, generation.columns.rows["stamp"][list(ordinals)].tolist(), strict=True))
        if any(missing.values()):
            with suppress(Unreachable):  # They can be embedded again.
                self._guarded(lambda: self._copy(generation, missing))
        return list(missing)

    def _copy(self, generation: Generation, missing: dict[int, int]) -> None:
        assert generation.vectors
        for name in self._place.call(self._place.names()):
            if missing and name.startswith(_prefix(generation, self._model)) and (table := self._open(name)):
                self._place.call(table.refresh())
                for some in batches(list(missing), COMMIT_ENTRIES):
                    seconds = WRITE_SECONDS if len(some) > FEW_VECTORS else None
                    held = self._place.call(table.held({each: missing[each] for each in some}), seconds)
                    generation.vectors.put(generation.columns, held)
                    for each in held:
                        del missing[each.ordinal]

    def wake(self) -> None:
        with self._starting:
            self._woken = True
            if not self._worker and not self._closing.is_set():
                self._worker = threading.Thread(target=self._work, name="cingulum-lance", daemon=True)
                self._worker.start()

    def sync(self) -> None:
        """Send all that the cache holds, and drop what an erase or a reindex has left behind."""
        with self._syncing:
            while True:
                # Looked at again after each round: a commit that raced another server's erase must be undone.
                generation = self._current()
                state = (generation, generation.columns.position, generation.vectors_position)
                if state == self._synced and not self.problem:
                    return
                if generation.columns.position < generation.head.feed:
                    return  # The cache may still hold what was erased. It wakes this again when it has caught up.
                self._guarded(partial(self._sync, *state))
                self._synced = state
                if not self._closing.is_set():
                    self._tend()
                if self._current() is generation:
                    return

    def close(self) -> None:
        self._closing.set()
        if worker := self._worker:
            worker.join(0 if self.problem else CLOSING_WAITS * self._place.seconds)
        self._place.close()
        if worker:
            worker.join()

    def _work(self) -> None:
        while True:
            self._closing.wait(max(GATHER_SECONDS, self._breaker.seconds_left))
            self._woken = False
            try:
                self.sync()
            except Unreachable as error:
                log.info("LanceDB will catch up later: %s", error)
                self._woken = not self._closing.is_set()
            except (Error, OSError) as error:  # The cache's own trouble, which its next reader mends.
                log.info("LanceDB could not be brought up to date: %s", error)
            with self._starting:
                if not self._woken:
                    self._worker = None
                    return

    def _guarded(self, action: Callable[[], T]) -> T:
        with self._breaker.calling():
            try:
                return action()
            except TooSlow:
                raise
            except Unreachable:  # Another server may have compacted or dropped the files of a snapshot.
                self._tables, self._synced = {}, (self._synced[0], -1, -1)
                self._place.reconnect()
                return action()

    def _open(self, name: str, first: pa.Table | None = None) -> Table | None:
        async def opened() -> Table | None:
            return await Table.open(await self._place.connection(), name, first)

        table = self._tables.get(name) if first is None else None
        if not table and (table := self._place.call(opened(), None if first is None else WRITE_SECONDS)):
            self._tables = {**self._tables, name: table}
        return table

    def _sync(self, generation: Generation, columns_position: int, vectors_position: int) -> None:
        # Listed before the head is read, so that no table is taken for old that is newer than the head.
        names = self._place.call(self._place.names())
        head = feed.head(self._store)
        earlier = [name for name in names if not name.endswith(f"-{LAYOUT}-{head.epoch}-{head.erasure}")]
        earlier = [name for name in earlier if name.startswith(("words-", "vectors-"))]
        if earlier and (stale := generation.stale_vectors()):
            self._copy(generation, {each: int(generation.columns.rows["stamp"][each]) for each in stale})
            generation.stale_vectors()
            vectors_position = generation.vectors_position
        if self._tables.keys() - set(names):
            self._tables = {}
            self._place.reconnect()
        if (head.epoch, head.erasure) == (generation.head.epoch, generation.head.erasure):
            self._advance(_name(generation), partial(contents.words, generation.columns), columns_position)
            if generation.vectors and (cached := generation.vectors.view()).values.shape[1]:
                rows = partial(contents.vectors, generation.columns, cached)
                self._advance(_name(generation, self._model), rows, vectors_position)
        for name in earlier:
            self._tables = {each: table for each, table in self._tables.items() if each != name}
            self._place.call(self._place.drop(name), TEND_SECONDS)

    def _advance(self, name: str, rows: Rows, target: int) -> None:
        table = self._open(name, rows(_NONE, 0))
        if table and table.position > feed.head(self._store).feed:  # An older copy of the record was put back.
            self._place.call(self._place.drop(name), TEND_SECONDS)
            self._place.reconnect()
            table = self._open(name, rows(_NONE, 0))
        while table and table.position < target:
            position, ordinals = feed.after(self._store, table.position, min(COMMIT_ENTRIES, target - table.position))
            if not ordinals:
                return
            self._place.call(table.put(rows(np.array(ordinals), position), ordinals, position), WRITE_SECONDS)

    def _tend(self) -> None:
        for table in self._tables.values():
            try:
                self._place.call(table.tend(), TEND_SECONDS)
            except Unreachable as error:  # Most likely another server was doing the same.
                log.info("LanceDB will be compacted later: %s", error)
