"""What every writer works with, and the one way in which a write reaches the index and the files."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Row

from cingulum.errors import StorageError
from cingulum.index.index import Index
from cingulum.intake import gate
from cingulum.intake.circle import Circle
from cingulum.intake.language import Models
from cingulum.recall.faculties import Faculties
from cingulum.records import Embedder
from cingulum.settings import Settings
from cingulum.store import lookup
from cingulum.store.churn import Churn
from cingulum.store.store import Store
from cingulum.store.write import Operation, Write


@dataclass(slots=True, kw_only=True)
class Desk:
    """`followers` are called after each write that changed something, and told whether more of it is coming."""

    folder: Path
    open_store: Store | None
    index: Index
    churn: Churn
    faculties: Faculties
    embedder: Embedder | None
    models: Models
    settings: Settings
    own_actor: str
    clock: Callable[[], datetime]
    # By a server, which keeps the record open for its other brains, and runs no caller's commands.
    served: bool = False
    followers: list[Callable[[bool], object]] = field(default_factory=list)
    _caller: threading.local = field(default_factory=threading.local)

    @property
    def actor(self) -> str:
        return getattr(self._caller, "actor", None) or self.own_actor

    @property
    def only_reads(self) -> bool:
        """A caller who may not write, or only looks, and so leaves no trace for the faculties to learn from."""
        return (self.served and self.actor == "reader") or getattr(self._caller, "looks", False)

    @contextmanager
    def looking(self, looks: bool = True) -> Iterator[None]:
        before, self._caller.looks = getattr(self._caller, "looks", False), looks
        try:
            yield
        finally:
            self._caller.looks = before

    @property
    def circle(self) -> Circle | None:
        return getattr(self._caller, "circle", None)

    @contextmanager
    def acting(self, actor: str, scope: str, circle: Circle | None = None) -> Iterator[None]:
        before = dict(vars(self._caller))
        self._caller.actor, self._caller.store, self._caller.circle = actor, self.store.seen_from(scope), circle
        try:
            yield
        finally:
            self._caller.actor, self._caller.store = before.get("actor"), before.get("store")
            self._caller.circle = before.get("circle")

    @property
    def store(self) -> Store:
        if self.open_store is None:
            raise StorageError("the brain is closed")
        return getattr(self._caller, "store", None) or self.open_store

    def operation(self, action: str, *, deliberate: bool = True) -> Operation:
        return Operation(action, self.actor, deliberate)

    @contextmanager
    def writing(self, operation: Operation, now: datetime | None = None, *, bulk: bool = False) -> Iterator[Write]:
        """One transaction. A `bulk` writer ends by telling the followers."""
        with self.store.write(operation, now or self.clock()) as write:
            yield write
        self.follow(write.changed, bulk=bulk)

    def follow(self, changed: Sequence[int], *, bulk: bool = False) -> None:
        if changed:
            self.index.follow(changed, bulk=bulk)
            self.tell_followers(bulk=bulk)

    def tell_followers(self, *, bulk: bool = False) -> None:
        for follower in self.followers:
            follower(bulk)

    def named(self, id: str, *among: lookup.What) -> lookup.Named:
        return lookup.resolve(self.store, gate.name(id, "the id"), among)

    def memory(self, id: str) -> Row[Any]:
        row: Row[Any] = self.named(id, "memory").row
        return row

    def close(self) -> None:
        store, self.open_store = self.open_store, None
        if store:
            self.index.close()
            self.churn.close()
            self.models._close()
            if not self.served:
                store.database.close()
