"""An erase on another machine that shares the record must also reach this machine's folder."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from cingulum.errors import StorageError
from cingulum.intake.desk import Desk
from cingulum.store import feed

# Holds how many of the owner's erasures this folder has been through.
MARK = ".erasures"
LOOK_SECONDS = 2.0


def followed(folder: Path) -> int:
    try:
        return int((folder / MARK).read_bytes())
    except (OSError, ValueError):
        return 0


class ErasedElsewhere:
    """The record does not say what was erased, so `forget` drops whatever here might quote it."""

    def __init__(self, desk: Desk, forget: Callable[[], list[str]]) -> None:
        self._desk = desk
        self._forget = forget
        self._lock = threading.Lock()
        self._due = 0.0

    def look(self) -> None:
        """Before a call. A server looks by itself, also for owners who make no calls."""
        if not (self._desk.served or self._desk.store.database.is_sqlite) and time.monotonic() >= self._due:
            self._due = time.monotonic() + LOOK_SECONDS
            self.follow(wait=False)

    def follow(self, *, wait: bool) -> None:
        """Without `wait`, the index is purged in the background."""
        with self._lock:
            count = feed.head(self._desk.store).erasure
            if count == followed(self._desk.folder):
                return
            left = self._forget()
            is_purged = self._desk.churn.purge()
            if wait:
                self._desk.index.catch_up(embed=False)
                left += map(str, self._desk.index.leftovers())
            else:
                self._desk.index.catch_up_in_background()
            if is_purged and not left:
                self._mark(count)
            elif wait:
                raise StorageError(f"erased words may be left in {', '.join(left) or 'working.db-wal'}")

    def erased_here(self) -> None:
        """Our own erase knew what to take, so it costs no other working memory."""
        if not self._desk.store.database.is_sqlite:
            with self._lock:
                if (count := feed.head(self._desk.store).erasure) == followed(self._desk.folder) + 1:
                    self._mark(count)

    def _mark(self, count: int) -> None:
        try:
            (self._desk.folder / MARK).write_text(str(count))
        except OSError as error:
            raise StorageError(f"cannot write {self._desk.folder / MARK}: {error.strerror}") from error
