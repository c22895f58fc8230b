"""Keep the index up with the record, from any number of processes, without holding up a reader for long."""

import logging
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cingulum.cognition import scopes
from cingulum.errors import Error, ModelUnavailable, StorageError
from cingulum.index.arrays import Busy, DamagedIndex, locked
from cingulum.index.columns import Columns
from cingulum.index.generation import LOCK_SECONDS, Generation, folder_of
from cingulum.index.nominees import Nominees, Unreachable
from cingulum.index.vectors import VectorsView
from cingulum.index.words import Words, WordsView
from cingulum.models.breaker import Outage
from cingulum.records import Embedder, Progress
from cingulum.settings import IndexSettings
from cingulum.store import feed
from cingulum.store.rows import batches
from cingulum.store.store import Store

if TYPE_CHECKING:
    from cingulum.index.lance.follower import Lance

T = TypeVar("T")
log = logging.getLogger("cingulum")

# A writer commits the words once this many changes wait; until then readers cover them from the columns.
COMMIT_TAIL = 64
# The most changes that a reader covers. Past it, words are missed and the answer says so.
MAX_TAIL = 2000
# A backlog this small is done on the spot, and a larger one in the background.
INLINE_VECTORS = 16
INLINE_LOCK_SECONDS = 2.0
# More than this cannot be embedded while a reader waits.
AWAITED_VECTORS = 2000
EMBED_BATCH = 128
POLL_SECONDS = 0.02
MAX_DERIVED = 4
# How often a hosted embedder's backlog is tried again. Its breaker decides whether a request is really sent.
RETRY_SECONDS = 2.0
_AHEAD = "it is ahead of the record, which is an older copy or has lost its latest writes; run `cingulum doctor`"
_REMEDY = "`cingulum doctor` looks into it, and `cingulum reindex` rebuilds it"


@dataclass(frozen=True, slots=True)
class View:
    """What one recall reads. `tail` holds the ordinals that changed after the words were last committed."""

    columns: Columns
    words: WordsView
    tail: NDArray[np.int64]
    tail_rows: NDArray[Any]
    vectors: VectorsView | None
    unindexed: int
    unembedded: int
    nominees: Nominees = field(default_factory=Nominees)
    _derived: dict[object, NDArray[Any]] = field(default_factory=dict)

    def remembered(self, key: object, derive: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        """An array over the whole index, worked out once for as long as nothing is written."""
        if (array := self._derived.get(key)) is None:
            if len(self._derived) >= MAX_DERIVED:
                self._derived.clear()
            array = self._derived[key] = derive()
        return array


def drop_owner(settings: IndexSettings, folder: Path, owner: str) -> None:
    """Delete all that LanceDB holds for an owner, whose brain must be closed."""
    if settings.url:
        from cingulum.index.lance.place import Place

        Place(settings, folder, owner).drop_all()


class Index:
    def __init__(self, root: Path, store: Store, embedder: Embedder | None) -> None:
        self._root = root
        self._store = store.seen_from(scopes.EVERY)
        self._embedder = embedder
        self._lock = threading.Lock()
        self._generation: Generation | None = None
        self._last_view: tuple[object, View] | None = None
        self._worker: threading.Thread | None = None
        self._closing = threading.Event()
        self._waited_in_vain = False
        self._retry: threading.Timer | None = None
        self._lance: Lance | None = None
        # Before any write: an older copy of the record that was put back is told by being behind its index.
        with suppress(StorageError):
            self.guarded(self._current)

    def sharing(self, settings: IndexSettings, folder: Path) -> "Index":
        """If the settings name a place, LanceDB nominates and holds the vectors, and the local parts are its cache."""
        if settings.url:
            from cingulum.index.lance.place import Place

            place = Place(settings, folder, self._store.owner)  # It names the extra, if that is missing.
            from cingulum.index.lance.follower import Lance

            model = self._embedder.name if self._embedder else None
            self._lance = Lance(place, self._store, model, lambda: self.guarded(self._current)[0])
        return self

    def nominating(self, view: View) -> View:
        """The view for a recall. With LanceDB, this and its searches can raise `Unreachable`."""
        if not self._lance:
            return view
        return replace(view, nominees=self._lance.nominees(self._current()[0], MAX_TAIL))

    def problems(self) -> list[str]:
        problem = self._lance and self._lance.problem
        return [f"{problem}. This machine's cache serves until it has caught up."] if problem else []

    def read(self, wait_seconds: float, *, embed: bool) -> View:
        """The index as it stands, after a bounded wait for it to catch up."""
        deadline = time.monotonic() + (0 if self._waited_in_vain else wait_seconds)
        while True:
            view = self.guarded(lambda: self._view(embed))
            behind = view.unindexed or (embed and view.unembedded)
            if behind:
                self.catch_up_in_background()
            hopeless = not view.unindexed and (view.unembedded > AWAITED_VECTORS or self._retry)
            if not behind or hopeless or time.monotonic() >= deadline:
                self._waited_in_vain = bool(behind) and (self._waited_in_vain or wait_seconds > 0)
                return view
            time.sleep(POLL_SECONDS)

    def follow(self, changed: Sequence[int], *, bulk: bool = False) -> None:
        """Index what a write changed. The write is safe already, so a failure here is left for readers to report.

        A `bulk` writer commits seldom and embeds nothing, and ends with `catch_up`.
        """
        try:
            self.guarded(lambda: self._follow(changed, bulk))
        except ModelUnavailable as error:
            log.info("The vectors will be filled in later: %s", error)
            self._try_again(error)
        except StorageError as error:
            log.warning("The write is saved, but is not indexed yet: %s", error)
        if self._lance and changed:
            self._lance.wake()

    def follow_up(self) -> None:
        """After bulk writes that changed few texts: embed those, and leave a larger backlog to the background."""
        with suppress(ModelUnavailable, StorageError):  # The next reader reports either.
            self.read(0, embed=True)

    def catch_up(self, progress: Progress | None = None, *, embed: bool = True) -> None:
        """Do all that is outstanding, however long it takes."""
        try:
            self.guarded(lambda: self._catch_up(progress or (lambda *_: None), embed))
        except ModelUnavailable as error:
            self._try_again(error)
            raise
        finally:
            if self._lance:
                if threading.current_thread() is not self._worker:
                    with suppress(Unreachable):  # `problems` and `leftovers` tell of it.
                        self._lance.sync()
                self._lance.wake()

    def catch_up_in_background(self) -> None:
        with self._lock:
            if not (self._worker and self._worker.is_alive()) and not self._closing.is_set():
                self._worker = threading.Thread(target=self._work, name="cingulum-index", daemon=False)
                self._worker.start()

    @contextmanager
    def claiming_backlog(self) -> Iterator[None]:
        """Keeps other processes from embedding the same backlog in their background."""
        with ExitStack() as stack:
            with suppress(Busy, OSError):
                stack.enter_context(locked(self._root / "backlog.lock", 0))
            yield

    def leftovers(self) -> list[Path | str]:
        generation = self.guarded(self._current)[0]
        return [*self.guarded(generation.leftovers), *(self._lance.leftovers(generation) if self._lance else ())]

    def close(self) -> None:
        with self._lock:
            self._closing.set()
        if retry := self._retry:
            retry.cancel()
        if self._worker:
            self._worker.join()
        if self._lance:
            self._lance.close()
        self._generation = self._last_view = None

    def guarded(self, action: Callable[[], T]) -> T:
        """The index can be deleted or damaged at any moment. It is derived, so start it again, once."""
        try:
            try:
                return action()
            except (FileNotFoundError, DamagedIndex) as error:
                self._discard(error)
                return action()
        except (OSError, DamagedIndex, Busy) as error:
            raise StorageError(f"the index in {self._root} failed ({error}); {_REMEDY}") from error

    def _discard(self, error: Exception) -> None:
        broken, self._generation = self._generation, None
        head = feed.head(self._store)
        # If the files that failed have been deleted since, what is there now is someone's fresh start.
        if broken.serves(head) if broken else isinstance(error, DamagedIndex):
            log.warning("The index is damaged (%s), and is being rebuilt.", error)
            shutil.rmtree(folder_of(self._root, head), ignore_errors=True)

    def _current(self) -> tuple[Generation, int]:
        head = feed.head(self._store)
        generation = self._generation
        if generation is None or not generation.serves(head):
            self._generation = None
            generation = self._generation = Generation(self._root, head, self._store, self._embedder)
            if max(generation.columns.position, generation.words.position) > feed.head(self._store).feed:
                raise DamagedIndex(_AHEAD)
            if generation.leftovers():
                self.catch_up_in_background()
        return generation, head.feed

    def _view(self, embed: bool) -> View:
        generation, head = self._current()
        columns = generation.columns
        if 0 < head - columns.position <= MAX_TAIL:
            with suppress(Busy):
                self._advance_columns(generation, head, INLINE_LOCK_SECONDS)
        stale = generation.stale_vectors()
        if embed and len(stale) <= INLINE_VECTORS:
            try:
                generation.embed(self._not_held(generation, stale))
            except Outage as error:
                self._try_again(error)
                raise
            stale = []
        words = generation.words.view()
        vectors = generation.vectors.view() if generation.vectors else None
        key = (generation, head, columns.position, words.position, len(stale), vectors and len(vectors.pieces))
        if (last := self._last_view) and last[0] == key:
            return last[1]
        rows = columns.rows
        tail = np.array(feed.after(self._store, max(words.position, head - MAX_TAIL), MAX_TAIL)[1], np.int64)
        tail = tail[tail < len(rows)]
        unindexed = max(0, head - columns.position, head - MAX_TAIL - words.position)
        view = View(columns, words, tail, rows[tail], vectors, unindexed, len(stale))
        self._last_view = (key, view)
        return view

    def _follow(self, changed: Sequence[int], bulk: bool) -> None:
        if not changed:
            return
        generation, head = self._current()
        ours = len(changed) + MAX_TAIL  # A longer backlog is a rebuild, which this write should not wait for.
        if head - generation.columns.position <= ours:
            self._advance_columns(generation, head, LOCK_SECONDS)
        behind = head - generation.words.position
        if (MAX_TAIL // 2 if bulk else COMMIT_TAIL) <= behind <= ours:
            with suppress(Busy):
                generation.words.advance(self._store, 0)
        if not bulk:
            if behind > ours:
                self.catch_up_in_background()
            for some in batches(sorted(set(changed).intersection(generation.stale_vectors())), EMBED_BATCH):
                generation.embed(some)
            if head - generation.vectors_position <= ours:
                generation.stale_vectors()  # Moves the vectors' position on, if nothing is left.

    def _advance_columns(self, generation: Generation, head: int, timeout: float) -> None:
        while generation.columns.position < head:
            self._advance(generation.columns, head, timeout)

    def _advance(self, part: Columns | Words, head: int, timeout: float) -> None:
        """A restore may have cut the feed short of `head`, which would then never be reached."""
        before = part.position
        part.advance(self._store, timeout)
        if before == part.position < head:
            raise DamagedIndex(_AHEAD)

    def _catch_up(self, progress: Progress, embed: bool) -> None:
        generation, head = self._current()
        for stage, part in (("Indexing", generation.columns), ("Indexing words", generation.words)):
            start = part.position
            while part.position < head and not self._stopping():
                progress(stage, part.position - start, head - start)
                self._advance(part, head, LOCK_SECONDS)
            if start < head <= part.position:
                progress(stage, head - start, head - start)
            if part is generation.columns and part.position >= head:
                generation.tidy()
        stale = self._not_held(generation, generation.stale_vectors()) if embed else []
        for number, some in enumerate(batches(stale, EMBED_BATCH)):
            if self._stopping():
                return
            generation.embed(some)
            self._retry = None
            progress("Embedding", number * EMBED_BATCH + len(some), len(stale))
        if not generation.stale_vectors():
            self._retry = None

    def _not_held(self, generation: Generation, stale: list[int]) -> list[int]:
        return self._lance.supply(generation, stale) if self._lance and stale else stale

    def _try_again(self, error: ModelUnavailable) -> None:
        """After an outage the backlog is made up unasked. Until it moves again, no reader waits for it."""
        with self._lock:
            if isinstance(error, Outage) and not self._closing.is_set():
                if self._retry:
                    self._retry.cancel()
                self._retry = threading.Timer(RETRY_SECONDS, self.catch_up_in_background)
                self._retry.daemon = True
                self._retry.start()

    def _stopping(self) -> bool:
        """The worker also gives up when the program ends without closing the brain."""
        abandoned = threading.current_thread() is self._worker and not threading.main_thread().is_alive()
        return abandoned or self._closing.is_set()

    def _work(self) -> None:
        try:
            self.catch_up(embed=False)
            with suppress(Busy), locked(self._root / "backlog.lock", 0):
                self.catch_up()
        except (Error, OSError, RuntimeError) as error:  # The model's threads refuse work once Python is exiting.
            log.info("The index could not catch up: %s", error)
