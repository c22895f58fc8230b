"""Search a caller's organisations side by side, and open what was found in them."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from typing import TypeVar
from weakref import WeakValueDictionary

from cingulum.brain import Brain
from cingulum.errors import NotFound, StorageError
from cingulum.recall.recall import Request
from cingulum.records import Found
from cingulum.settings import ServerSettings
from cingulum.tenants.homes import NoSuchOwner
from cingulum.tenants.merging import merged

T = TypeVar("T")
log = logging.getLogger("cingulum")

# The searches of one organisation that run at once, and so the most threads that it can keep if it hangs.
LANES = 4


class Lanes:
    """Each organisation has its own, so that one that hangs holds up nobody else's search."""

    def __init__(self) -> None:
        self._lanes: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self._lock = threading.Lock()

    def start(self, name: str, work: Callable[[str], T], deadline: float) -> Future[T]:
        """Work that gets no lane by the deadline is never done."""
        with self._lock:
            lanes = self._lanes.setdefault(name, threading.Semaphore(LANES))
        future = Future[T]()

        def run() -> None:
            if lanes.acquire(timeout=max(0, deadline - time.monotonic())):
                try:
                    future.set_result(work(name))
                except Exception as error:  # noqa: BLE001  The caller reports it.
                    future.set_exception(error)
                finally:
                    lanes.release()

        threading.Thread(target=run, name="cingulum-organisation", daemon=True).start()
        return future


class Organisations:
    """One caller's, in the order of their token."""

    def __init__(
        self,
        names: Sequence[str],
        visiting: Callable[[str], AbstractContextManager[Brain]],
        lanes: Lanes,
        settings: ServerSettings,
    ) -> None:
        self._names, self._beyond = names[: settings.organisations], names[settings.organisations :]
        self._visiting = visiting
        self._lanes = lanes
        self._settings = settings

    def widen(self, request: Request, own: Found) -> Found:
        def search(name: str) -> Found:
            with self._visiting(name) as brain:
                # A member's sessions are their own, and leave no trace in an organisation's files.
                return brain._recall(replace(request, session=None))

        deadline = time.monotonic() + self._settings.organisation_seconds
        searches = {name: self._lanes.start(name, search, deadline) for name in self._names}
        done = wait(searches.values(), max(0, deadline - time.monotonic())).done
        found, missed = {}, []
        for name, each in searches.items():
            if each not in done:
                missed.append(f"The organisation {name} did not answer in time.")
            elif (error := each.exception()) is None:
                found[name] = each.result()
            elif not isinstance(error, NoSuchOwner):
                log.warning("An organisation could not be searched: %s", type(error).__name__)
                missed.append(f"The organisation {name} could not be searched.")
        if self._beyond:
            missed.append(f"Not searched, as a recall reaches only so many organisations: {', '.join(self._beyond)}.")
        return merged(own, found, missed, request.limit, self._settings.organisation_share)

    def gone(self, ids: list[str]) -> list[str]:
        for name in self._names:
            if ids:
                with suppress(NoSuchOwner), self._visiting(name) as brain:
                    ids = brain.gone(ids)
        return ids

    def look_up(self, read: Callable[[Brain], T]) -> T | None:
        failure = None
        for name in self._names:
            try:
                with suppress(NotFound), self._visiting(name) as brain:
                    return read(brain)
            except StorageError as error:
                failure = error
        if failure:  # The id may be that one's.
            raise failure
        return None
