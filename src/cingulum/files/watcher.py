"""Notices hand edits in the background: a small folder by polling it, and a large one by the system's events."""

import atexit
import logging
import os
import threading
import time
import weakref
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from cingulum.files import folder

log = logging.getLogger("cingulum")

# With the time that a file is given to settle or come back, this keeps within two seconds.
POLL_SECONDS, UNSETTLED_POLL_SECONDS = 0.4, 0.1
# Polling rests this many times as long as a look took, so it never takes much of a core.
REST_FACTOR = 4
# Events are lost when their queue overflows, and network drives send none.
RESCAN_SECONDS = 120.0
EVENT_MILLISECONDS = 250
# Only the download of a model keeps a look going for longer.
STOP_SECONDS = 10.0


class Seen(NamedTuple):
    """Whether the folder is small enough to poll, and whether a file in it has yet to settle or come back."""

    is_small: bool = True
    is_unsettled: bool = False


# It is given the paths that changed, or None for any.
Look = Callable[[Collection[str] | None], Seen]


class Watcher:
    """It holds `look` weakly, and stops when the brain is closed or dropped, or the program ends."""

    def __init__(self, root: Path, look: Look, closing: threading.Event, *, is_small: bool) -> None:
        self._root, self._closing = root, closing
        self._look = weakref.WeakMethod(look)
        self._thread = threading.Thread(target=self._run, args=(is_small,), name="cingulum-files", daemon=True)
        self._thread.start()
        weakref.finalize(look.__self__, closing.set)  # type: ignore[attr-defined]
        # A thread that is still inside the watching library at exit would crash the interpreter.
        atexit.register(self.stop)

    def stop(self) -> None:
        atexit.unregister(self.stop)
        self._closing.set()
        if self._thread is not threading.current_thread():
            self._thread.join(STOP_SECONDS)

    def _run(self, is_small: bool) -> None:
        rest, has_events = POLL_SECONDS, True
        while not self._closing.wait(rest):
            if not is_small and has_events and self._root.is_dir():
                try:
                    self._follow_events()
                    continue
                except (OSError, RuntimeError, ImportError) as error:  # Such as the limit on inotify's watches.
                    log.info("The memories' folder will be polled, since it cannot be watched: %s", error)
                    has_events = isinstance(error, FileNotFoundError)
            started = time.thread_time()
            is_small, is_unsettled = self._tell(None)
            rest = UNSETTLED_POLL_SECONDS if is_unsettled else POLL_SECONDS
            rest = rest if is_small else max(rest, REST_FACTOR * (time.thread_time() - started))

    def _follow_events(self) -> None:
        """Until the brain closes, or the folder is swapped for another."""
        import watchfiles

        root, inode, rescan_at = self._root.resolve(), self._root.stat().st_ino, 0.0
        for events in watchfiles.watch(
            root,
            watch_filter=None,
            debounce=EVENT_MILLISECONDS,
            rust_timeout=EVENT_MILLISECONDS,
            yield_on_timeout=True,
            stop_event=self._closing,
            raise_interrupt=False,
        ):
            if self._root.stat().st_ino != inode:
                return
            paths = {Path(os.path.relpath(path, root)).as_posix() for _, path in events}
            if time.monotonic() > rescan_at:
                rescan_at = time.monotonic() + RESCAN_SECONDS
                self._tell(None)
            else:
                self._tell([path for path in paths if not folder.is_skipped(path)])

    def _tell(self, paths: Collection[str] | None) -> Seen:
        look = self._look()
        return look(paths) if look else Seen()
