"""One build of the index: its three parts, and how each is brought up to the record."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cingulum.index.arrays import locked
from cingulum.index.columns import Columns
from cingulum.index.pieces import pieces
from cingulum.index.rows import stamp_of
from cingulum.index.vectors import Embedded, Vectors
from cingulum.index.words import Words
from cingulum.records import Embedder, Memory, StoredTurn
from cingulum.store import feed
from cingulum.store.rows import digest
from cingulum.store.store import Store

# Raise it with any change to what the index holds, and every brain rebuilds its own.
LAYOUT = 2
# Outlasts one commit of a rebuild by another process.
LOCK_SECONDS = 120.0
SHORT_STRETCH = 1000


def passages(item: Memory | StoredTurn) -> list[str]:
    """The texts that stand for an item. Each piece of a long memory is embedded under its title."""
    if isinstance(item, Memory) and item.body.strip():
        return [item.title, *(f"{item.title}\n{piece}" for piece in pieces(item.body))]
    return pieces(item.text)


def folder_of(root: Path, head: feed.Head) -> Path:
    return root / f"{LAYOUT}-{head.epoch}"


class Generation:
    def __init__(self, root: Path, head: feed.Head, store: Store, embedder: Embedder | None) -> None:
        self.folder = folder_of(root, head)
        self.head = head
        self._store = store
        self._embedder = embedder
        self.columns = Columns(self.folder / "columns")
        # tantivy keeps a deleted word in its dictionary, so each erase starts the words afresh.
        self.words = Words(self.folder / f"words-{head.erasure}", self.folder / "words.lock")
        self.vectors = Vectors(self.folder / f"vectors-{digest(embedder.name)}", embedder.name) if embedder else None

    def serves(self, head: feed.Head) -> bool:
        counters = [self.columns.counters, self.words.counters, *([self.vectors.counters] if self.vectors else [])]
        same = (head.epoch, head.erasure) == (self.head.epoch, self.head.erasure)
        return same and all(each.still_there() for each in counters)

    @property
    def vectors_position(self) -> int:
        return self.vectors.counters["position"] if self.vectors else self.columns.position

    def stale_vectors(self) -> list[int]:
        """Newest first, since that is what is most likely to be asked for."""
        position = self.columns.position
        if not self.vectors or (done := self.vectors_position) >= position:
            return []
        # A short stretch of the feed names the suspects, which saves a pass over every row.
        changed = feed.after(self._store, done, position - done)[1] if position - done <= SHORT_STRETCH else None
        stale = self.vectors.stale(self.columns, None if changed is None else np.array(changed, np.int64))
        if not len(stale):
            self.vectors.counters["position"] = position
        return list(stale[::-1].tolist())

    def embed(self, ordinals: Sequence[int]) -> None:
        if not (self.vectors and self._embedder and ordinals):
            return
        entries = feed.entries(self._store, ordinals)
        items = [entries[each].item if each in entries else None for each in ordinals]
        texts = [passages(item) if item else [] for item in items]
        flat = [text for some in texts for text in some]
        vectors = np.asarray(self._embedder.embed(flat) if flat else [], np.float32)
        by_item = np.split(vectors, np.cumsum([len(some) for some in texts])[:-1])
        embedded = list(map(Embedded, ordinals, (stamp_of(item) if item else 0 for item in items), by_item))
        self.vectors.put(self.columns, embedded)

    def leftovers(self) -> list[Path]:
        """Earlier builds, and the words from before an erase."""
        words = [path for path in self.folder.glob("words-*") if int(path.name.partition("-")[2]) < self.head.erasure]
        return words + [path for path in self.folder.parent.glob("*-*") if path != self.folder]

    def tidy(self) -> None:
        """Finish what an erase or a reindex began, in this process or in one that died. The columns must be current."""
        if not self.leftovers():
            return
        with locked(self.folder / "words.lock", LOCK_SECONDS):
            leftovers = self.leftovers()
            if not leftovers or feed.head(self._store).epoch != self.head.epoch:
                return
            self.columns.sweep(LOCK_SECONDS)
            for folder in self.folder.glob("vectors-*"):
                Vectors(folder).sweep(self.columns)
            for path in leftovers:
                shutil.rmtree(path, ignore_errors=True)
