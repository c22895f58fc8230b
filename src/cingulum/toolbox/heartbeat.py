"""Do a brain's timed work for as long as a process is awake."""

import logging
import threading
from collections.abc import Callable, Sequence

from cingulum.errors import Error, Forbidden

log = logging.getLogger("cingulum")

# The first beat makes up what was missed, once the door has had time to answer what woke it.
FIRST_SECONDS = 3.0
SECONDS = 60.0


class Heartbeat:
    """`tell` is given each beat's lines. A routine may take a while, so the beats have a thread of their own."""

    def __init__(
        self, beat: Callable[[], Sequence[str]], tell: Callable[[Sequence[str]], object] = lambda _: None
    ) -> None:
        self._beat, self._tell = beat, tell
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="cingulum-beat", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self, seconds: float | None = None) -> None:
        """Wait for a beat that is under way, so that a routine's result is not lost."""
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join(seconds)

    def _run(self) -> None:
        pause = FIRST_SECONDS
        while not self._stopped.wait(pause):
            pause = SECONDS
            try:
                self._tell(self._beat())
            except Forbidden:  # A server keeps its own time.
                return
            except (Error, OSError) as error:
                log.warning("The heartbeat failed: %s", error)
