"""What the parts that keep the files in step share: the folder, what is known of it, the lock and the report."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from cingulum.cognition import scopes
from cingulum.errors import StorageError
from cingulum.files.folder import Folder
from cingulum.index.arrays import Busy, locked
from cingulum.intake.desk import Desk
from cingulum.intake.keeper import Keeper
from cingulum.store.mirror import Mirror
from cingulum.store.store import Store
from cingulum.store.write import Operation

ACTOR = "files"
LOCK_FILE = "files.lock"
# A turn is one batch of files, but taking in an edit may have to load the model first.
LOCK_SECONDS = 30.0
# Files handled in one turn at the lock: some tens of milliseconds of writing, or some tenths of reading.
BATCH = 200


class Stopped(Exception):
    """The brain is closing."""


@dataclass(slots=True, kw_only=True)
class Synced:
    """What one pass did, by the ids of the memories. Each of `operations` can be undone.

    `missing` counts the files whose folder is gone, and `untrusted` the verified marks that await confirmation.
    """

    added: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    forgotten: list[str] = field(default_factory=list)
    revived: list[str] = field(default_factory=list)
    trusted: list[str] = field(default_factory=list)
    written: int = 0
    operations: list[str] = field(default_factory=list)
    missing: int = 0
    untrusted: int = 0
    problems: list[str] = field(default_factory=list)

    def did(self, operation: str | None) -> None:
        if operation and operation not in self.operations:
            self.operations.append(operation)

    def then(self, later: "Synced") -> "Synced":
        """What both passes did, and how things stand after the later."""
        names = ("added", "edited", "moved", "forgotten", "revived", "trusted", "written", "operations")
        return replace(later, **{name: getattr(self, name) + getattr(later, name) for name in names})


class Context:
    def __init__(self, desk: Desk, keeper: Keeper) -> None:
        self.desk = desk
        self.keeper = keeper
        self.folder = Folder(desk.folder / "memories")
        self.mirror = Mirror(desk.folder, desk.store.owner)
        self.trusts_edits = desk.settings.files.trust_edits
        self.closing = threading.Event()
        self._lock = threading.Lock()
        self._holder: int | None = None

    @property
    def store(self) -> Store:
        return self.desk.store.seen_from(scopes.EVERY)

    @property
    def is_my_turn(self) -> bool:
        return self._holder == threading.get_ident()

    @contextmanager
    def turn(self, seconds: float = LOCK_SECONDS) -> Iterator[None]:
        """One thread of one process at a time, so that nobody sees a file of ours before it is recorded as ours.

        Whoever names a shorter wait gives up quietly when it is over.
        """
        if self.is_my_turn:
            yield
            return
        if not self._lock.acquire(timeout=seconds if seconds < LOCK_SECONDS else -1):
            raise Stopped
        try:
            with locked(self.desk.folder / LOCK_FILE, seconds):
                self._holder = threading.get_ident()
                try:
                    yield
                finally:
                    self._holder = None
        except Busy as error:
            if seconds < LOCK_SECONDS:
                raise Stopped from error
            raise StorageError(f"another process has held {LOCK_FILE} for {LOCK_SECONDS:.0f} seconds") from error
        finally:
            self._lock.release()

    def check(self) -> None:
        if self.closing.is_set():
            raise Stopped


def operation(action: str) -> Operation:
    return Operation(action, ACTOR)
