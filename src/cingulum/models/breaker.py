"""Stop calling a service that is down, and try it again now and then."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from cingulum.errors import Error, ModelUnavailable

# The pause doubles with each failure in a row.
FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 60.0
# A failure that was slow in coming earns a pause this many times as long, so that little time goes on waiting.
PAUSE_PER_WAIT = 10


class Outage(ModelUnavailable):
    """A hosted model failed, and may be back in a while."""


class Breaker:
    """After a `failure`, calls raise it again at once. When the pause is over, one call is let through."""

    def __init__(self, failure: type[Error]) -> None:
        self._failure = failure
        self._lock = threading.Lock()
        self._pause = self._until = 0.0
        self.problem = ""

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._until - time.monotonic())

    @contextmanager
    def calling(self) -> Iterator[None]:
        started = time.monotonic()
        with self._lock:
            if self.problem:
                if started < self._until:
                    raise self._failure(self.problem)
                self._until = started + self._pause
        try:
            yield
        except self._failure as error:
            now = time.monotonic()
            with self._lock:
                pause = max(FIRST_PAUSE_SECONDS, 2 * self._pause, PAUSE_PER_WAIT * (now - started))
                self._pause = min(pause, LONGEST_PAUSE_SECONDS)
                self.problem, self._until = str(error), now + self._pause
            raise
        with self._lock:
            self.problem, self._pause, self._until = "", 0.0, 0.0
