"""Whether a server is out of reach. While it is, hooks are told so at once, and capture waits."""

import threading
from collections.abc import Callable

from cingulum.errors import Busy, Error, StorageError, Unauthorized
from cingulum.hooks.journal import log

TRY_SECONDS = 1.0
# What an event waits, in case the server has just come back.
GLANCE_SECONDS = 0.1


class Outage:
    """`ask` raises while the server is out of reach. A local brain has none, and never an outage."""

    def __init__(self, ask: Callable[[], object] | None = None) -> None:
        self._ask = ask
        self._changed = threading.Condition()
        self._tries = 0
        self._nudged = threading.Event()
        self.cause = ""

    def notice(self, error: BaseException) -> bool:
        """True if the error is the server's being away, which the same work can be tried again after."""
        if not (self._ask and isinstance(error, StorageError | Unauthorized | Busy)):
            return False
        with self._changed:
            if not self.cause:
                log.warning("The server is away: %s", error)
                threading.Thread(target=self._watch, args=(self._ask,), name="cingulum-outage", daemon=True).start()
            self.cause = str(error)
        return True

    def glance(self) -> str:
        """The cause, after a moment for one more try. It is empty if there is no outage."""
        with self._changed:
            if self.cause:
                tries = self._tries
                self._nudged.set()
                self._changed.wait_for(lambda: self._tries > tries, GLANCE_SECONDS)
            return self.cause

    def wait(self, seconds: float) -> bool:
        """True once it is over."""
        with self._changed:
            return self._changed.wait_for(lambda: not self.cause, seconds)

    def _watch(self, ask: Callable[[], object]) -> None:
        cause = "not tried"
        while cause:
            self._nudged.wait(TRY_SECONDS)
            self._nudged.clear()
            try:
                ask()
                cause = ""
            except Error as error:
                cause = str(error)
            with self._changed:
                self.cause, self._tries = cause, self._tries + 1
                self._changed.notify_all()
        log.info("The server is back.")
