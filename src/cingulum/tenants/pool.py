"""A bounded set of things that are costly to open, of which the least recently used is closed first."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from cingulum.errors import Error, StorageError

T = TypeVar("T")
log = logging.getLogger("cingulum")


@dataclass(slots=True)
class _Place(Generic[T]):
    thing: T | None = None
    users: int = 0
    is_stale: bool = False
    opening: threading.Lock = field(default_factory=threading.Lock)
    exit: ExitStack = field(default_factory=ExitStack)


class Pool(Generic[T]):
    """What is in use is never closed, so `most` is exceeded while more than that are in use at once."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._places: OrderedDict[str, _Place[T]] = OrderedDict()
        self._leaving: Collection[str] = ()
        self._closed = False
        self._lock = threading.Lock()

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def names(self) -> list[str]:
        with self._lock:
            return list(self._places)

    @contextmanager
    def using(
        self, name: str, opener: Callable[[str], AbstractContextManager[T]], *, in_passing: bool = False
    ) -> Iterator[T]:
        """Use `in_passing` does not count as recent, so that a round of everybody pushes nobody out."""
        with self._lock:
            if self._closed:
                raise StorageError("the server is stopping")
            if name in self._leaving and name in self._places:
                raise StorageError(f"{name} is being moved or erased; try again shortly")
            is_new = name not in self._places
            if is_new:
                self._places[name] = _Place()
            if is_new or not in_passing:
                self._places.move_to_end(name, last=not in_passing)
            place = self._places[name]
            place.users += 1
        try:
            with place.opening:
                if place.thing is None:
                    place.thing = place.exit.enter_context(opener(name))
            yield place.thing
        finally:
            with self._lock:
                place.users -= 1
                is_unwanted = self._closed or place.thing is None or name in self._leaving
                if place.is_stale:
                    spare = [] if place.users else [place]
                else:
                    spare = self._take([name] if is_unwanted else []) + self._take(self._surplus())
            _close(spare)

    def renew(self, name: str) -> None:
        """The next user opens it afresh. The present one is closed by its last user."""
        with self._lock:
            spare = self._take([name])
            if place := self._places.pop(name, None):
                place.is_stale = True
        _close(spare)

    def let_go(self, names: Collection[str]) -> None:
        """Close these once they are idle, and take no new users of them, until the next call names others."""
        with self._lock:
            self._leaving = names
            spare = self._take(names)
        _close(spare)

    def close(self) -> None:
        """Whatever is in use is closed by its last user."""
        with self._lock:
            self._closed = True
            spare = self._take(list(self._places))
        _close(spare)

    def _surplus(self) -> list[str]:
        over = len(self._places) - self._most
        idle = (name for name, place in self._places.items() if not place.users)
        return [name for _, name in zip(range(over), idle, strict=False)]

    def _take(self, names: Collection[str]) -> list[_Place[T]]:
        return [self._places.pop(name) for name in names if name in self._places and not self._places[name].users]


def _close(places: list[_Place[T]]) -> None:
    for place in places:
        try:
            place.exit.close()
        except (Error, OSError) as error:  # It is not the fault of the caller who happens to close it.
            log.warning("A brain did not close cleanly: %s", error)
