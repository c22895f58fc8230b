"""The timed work of a server's owners. Each kind has one thread, which takes them in turn."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from cingulum.brain import Brain
from cingulum.intake.erased_elsewhere import LOOK_SECONDS
from cingulum.store import jobs
from cingulum.tenants import following, leftovers
from cingulum.tenants.homes import NoSuchOwner

if TYPE_CHECKING:
    from cingulum.tenants.tenants import Tenants

log = logging.getLogger("cingulum")

# Between rounds of the open brains, and of all owners. A round of all opens only those whose sleep is due.
OPEN_SECONDS, ALL_SECONDS = 60.0, 900.0
NIGHTS_APART_SECONDS = 20 * 3600


class Tending:
    """Of several servers, one gets each night. Routines and the extractor's queue have claims of their own."""

    def __init__(self, tenants: "Tenants") -> None:
        self._tenants = tenants
        self._stopped = threading.Event()
        self._reading: list[Brain] = []
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        rounds = [(self.beat, OPEN_SECONDS), (self.extract, OPEN_SECONDS), (self.sleep, ALL_SECONDS)]
        if not self._tenants.database.is_sqlite:
            rounds.append((lambda: following.follow(self._tenants), LOOK_SECONDS))
        for each in () if self._threads else rounds:
            self._threads.append(threading.Thread(target=self._repeat, args=each, name="cingulum-tending", daemon=True))
            self._threads[-1].start()

    def stop(self) -> None:
        self._stopped.set()
        for brain in list(self._reading):
            brain.models._close()  # A model may take minutes, and its work stays in the queue.
        for thread in self._threads:
            thread.join()

    def beat(self) -> None:
        homes = self._tenants.homes
        self._round(leftovers.suspects(homes), lambda owner: leftovers.clear(homes, owner, reusing=False))
        self._visit(Brain.beat)

    def extract(self) -> None:
        self._visit(self._extract)

    def sleep(self) -> None:
        def night(owner: str) -> None:
            with self._tenants.record(owner) as store, jobs.claim(store, "sleep", every=NIGHTS_APART_SECONDS) as mine:
                if mine:
                    with self._tenants.visiting(owner, in_passing=True) as brain:
                        # A brain that was closed has missed its other rounds.
                        brain.beat()
                        self._extract(brain)
                        mine.check()
                        brain.sleep()

        self._round(self._tenants.homes.names(), night)

    def _extract(self, brain: Brain) -> None:
        if brain.models.invited:
            self._reading.append(brain)
            try:
                if not self._stopped.is_set():
                    brain.extraction.run()
            finally:
                self._reading.remove(brain)

    def _visit(self, work: Callable[[Brain], object]) -> None:
        def visit(owner: str) -> None:
            if owner in self._tenants.pool:
                with self._tenants.visiting(owner, in_passing=True) as brain:
                    work(brain)

        self._round(self._tenants.pool.names(), visit)

    def _round(self, owners: Sequence[str], work: Callable[[str], None]) -> None:
        for owner in owners:
            if not self._stopped.is_set():
                _whatever_happens(work, owner)

    def _repeat(self, round: Callable[[], None], seconds: float) -> None:
        while not self._stopped.wait(seconds):
            _whatever_happens(round)


def _whatever_happens(work: Callable[..., None], *arguments: str) -> None:
    try:
        with suppress(NoSuchOwner):
            work(*arguments)
    except Exception as error:  # noqa: BLE001  One owner's trouble must not end the others' rounds.
        log.warning("Timed work failed, and will be tried again: %s", type(error).__name__)
