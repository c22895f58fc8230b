"""The brains of a server's owners."""

import logging
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Self

from cingulum import settings
from cingulum.backups import restoring
from cingulum.brain import Brain, Location
from cingulum.errors import Error, InvalidInput
from cingulum.inside.switches import Switches
from cingulum.intake import gate
from cingulum.models.choice import embedder_of
from cingulum.records import Embedder
from cingulum.store import database, formats, switched
from cingulum.store.store import LOCAL_OWNER, Store
from cingulum.tenants import leftovers, locks
from cingulum.tenants.homes import Homes, Storage, checked_name, make
from cingulum.tenants.organisations import Lanes, Organisations
from cingulum.tenants.pool import Pool
from cingulum.tenants.tending import Tending

log = logging.getLogger("cingulum")

# How soon a command that wants an owner to itself is noticed.
LOOK_SECONDS = 0.25
# An open brain has twelve to sixteen, and three more with a record of its own. The spare ones are for sockets.
DESCRIPTORS_A_BRAIN, SPARE_DESCRIPTORS = 19, 512


def _room_for(brains: int) -> int:
    """Raises the process's limit on open files as far as it may. Gives how many of the brains that leaves room for."""
    import resource  # Windows has none.

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = 2 * (brains * DESCRIPTORS_A_BRAIN + SPARE_DESCRIPTORS)  # A busy brain has several connections.
    if 0 <= soft < needed:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed if hard < 0 else min(needed, hard), hard))
    soft = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return brains if soft < 0 else min(brains, max(1, (soft - SPARE_DESCRIPTORS) // DESCRIPTORS_A_BRAIN))


def _switches(brain: Brain) -> Switches:
    return brain._attention.reach.part(Switches)


class Tenants:
    """Threads may share it. All brains share its models and its pool of connections."""

    def __init__(
        self,
        folder: Location,
        embedder: Embedder | None = None,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC).astimezone(),
        opener: Callable[..., object] | None = None,
    ) -> None:
        """`opener` is `cingulum.open`, with which the server's own brain pulls from a peer."""
        if os.name != "posix":
            raise InvalidInput("a server needs Linux or macOS; on Windows, run it in WSL or a container")
        self._opener = opener
        self.folder = gate.path(folder, "the brain")
        make(self.folder)
        if (self.folder / database.RESTORING).exists():
            restoring.finish(self.folder, settings.load(self.folder).record.url)
        self.settings = chosen = settings.load(self.folder)
        storage: Storage = gate.choice(chosen.server.storage, Storage, "server.storage")
        self.embedder = embedder or embedder_of(chosen.embedder)
        self.clock = clock
        self._hosted = replace(chosen, files=replace(chosen.files, enabled=chosen.server.owner_files))
        self.database = database.of(self.folder, chosen)
        formats.prepare(self.database)
        self.homes = Homes(self.folder, self.database, storage)
        self.pool = Pool[Brain](_room_for(chosen.server.open_brains))
        self.tending = Tending(self)
        self._lanes = Lanes()
        self._closing = threading.Event()
        self._looking = threading.Thread(target=self._make_way, name="cingulum-tenants", daemon=True)
        self._looking.start()

    @contextmanager
    def using(self, owner: str, *, actor: str, scope: str = "", organisations: Sequence[str] = ()) -> Iterator[Brain]:
        """The owner's brain, which is made on first use. Call it from this thread, and do not keep it."""
        if isinstance(organisations, str):
            raise InvalidInput("organisations must be a list of names")
        names = [name for name in dict.fromkeys(map(checked_name, organisations)) if name != owner]
        circle = Organisations(names, self.visiting, self._lanes, self.settings.server) if names else None
        actor = gate.name(actor, "the actor")
        with self._lent(owner, create=True) as brain, brain._acting(actor, scope, circle):
            yield brain

    def visiting(self, owner: str, *, in_passing: bool = False) -> AbstractContextManager[Brain]:
        """Raises NoSuchOwner rather than make a brain, so that nobody who was erased comes back."""
        return self._lent(owner, create=False, in_passing=in_passing)

    @contextmanager
    def record(self, owner: str, *, create: bool = False) -> Iterator[Store]:
        """The owner's rows, which nobody moves or erases meanwhile."""
        if not create:
            self.homes.require(owner)
        leftovers.clear(self.homes, owner)
        with locks.sharing(self.homes, owner):
            if not create:
                self.homes.require(owner)  # An erase may have ended just before the lock was taken.
            with self.homes.opened(owner) as store:
                yield store

    def tend(self) -> None:
        """Begin the owners' timed work, which goes on until `close`."""
        self.tending.start()

    def close(self) -> None:
        self.tending.stop()
        self._closing.set()
        self._looking.join()
        self.pool.close()
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _lent(self, owner: str, *, create: bool, in_passing: bool = False) -> Iterator[Brain]:
        """It is opened afresh if the owner has switched a part through another server."""
        lend = partial(
            self.pool.using, checked_name(owner), partial(self._opened, create=create), in_passing=in_passing
        )
        with lend() as brain:
            if not _switches(brain).seem_moved():
                yield brain
                return
            self.pool.renew(owner)
        with lend() as brain:
            yield brain

    @contextmanager
    def _opened(self, owner: str, create: bool) -> Iterator[Brain]:
        common, folder = self.settings if owner == LOCAL_OWNER else self._hosted, self.homes.folder(owner)
        with self.record(owner, create=create) as store:
            chosen = replace(common, off=tuple(dict.fromkeys([*common.off, *switched.off(store)])))
            with Brain(
                folder, store, chosen, self.embedder, "agent", self.clock, served=True, opener=self._opener
            ) as brain:
                _switches(brain).fixed = frozenset(common.off)
                yield brain

    def _make_way(self) -> None:
        while not self._closing.wait(LOOK_SECONDS):
            try:
                self.pool.let_go(locks.wanted(self.homes))
            except (Error, OSError) as error:
                log.warning("Could not tell whether an owner is being moved: %s", error)
