"""What a faculty can reach of the brain."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cingulum.errors import InvalidInput, ModelUnavailable
from cingulum.index.sight import Sight
from cingulum.intake.desk import Desk
from cingulum.intake.keeper import Keeper
from cingulum.intake.ledger import E, Ledger
from cingulum.records import Effort, Found
from cingulum.store import entries

T = TypeVar("T")

# The query, what may be seen, the most hits, and the effort.
Search = Callable[[str, Sight, int, Effort], Found]
VECTORS_HELD = 20_000
# The embedder reads no further.
EMBEDDED_CHARACTERS = 1000


class Reach:
    def __init__(self, desk: Desk, keeper: Keeper, search: Search, search_widely: Search) -> None:
        self.desk = desk
        self.keeper = keeper
        self.search = search
        # With the caller's organisations, whose hits are not in this brain's record.
        self.search_widely = search_widely
        self._parts: dict[object, Any] = {}
        self._lock = threading.RLock()
        self._vectors: dict[str, NDArray[np.float32]] = {}
        self._steady = threading.local()

    def is_on(self, faculty: str) -> bool:
        return faculty not in self.desk.settings.off

    def require(self, faculty: str) -> None:
        if not self.is_on(faculty):
            raise InvalidInput(f"the {faculty} faculty is switched off, by `off` in config.toml")

    def part(self, made: Callable[["Reach"], T]) -> T:
        """The brain's one instance of a class, by which faculties and subjects find each other."""
        with self._lock:
            if made not in self._parts:
                self._parts[made] = made(self)
            part: T = self._parts[made]
            return part

    def ledger(self, type: type[E]) -> Ledger[E]:
        with self._lock:
            ledger: Ledger[E] = self._parts.get(type) or Ledger(self.desk, type, self._revision, self._wrote)
            self._parts[type] = ledger
            return ledger

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32] | None:
        """A unit row for each text, or None if there are none or no embedder. A new text costs some milliseconds."""
        if not (texts and self.desk.embedder):
            return None
        held = self._vectors = {} if len(self._vectors) > VECTORS_HELD else self._vectors
        try:
            if new := [each for each in dict.fromkeys(texts) if each not in held]:
                held.update(zip(new, _unit(self.desk.embedder.embed(new)), strict=True))
        except ModelUnavailable:  # Recall says that the model is away.
            return None
        return np.stack([held[each] for each in texts])

    def query(self, text: str) -> NDArray[np.float32] | None:
        with suppress(ModelUnavailable):
            if self.desk.embedder:
                return np.asarray(_unit(self.desk.embedder.embed([text[:EMBEDDED_CHARACTERS]], query=True))[0])
        return None

    def forget_texts(self) -> None:
        self._vectors = {}

    @contextmanager
    def steady(self) -> Iterator[None]:
        """Within it, all ledgers share one look at the revisions, until this thread's next write."""
        self._steady.is_on, self._steady.seen = True, None
        try:
            yield
        finally:
            self._steady.is_on, self._steady.seen = False, None

    def _wrote(self) -> None:
        self._steady.seen = None

    def _revision(self, kind: str) -> str:
        seen: dict[str, str] | None = getattr(self._steady, "seen", None)
        seen = entries.revisions(self.desk.store) if seen is None else seen
        self._steady.seen = seen if getattr(self._steady, "is_on", False) else None
        return seen.get(kind, "")


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9), np.float32)
