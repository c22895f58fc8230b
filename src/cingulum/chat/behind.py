"""Work that a reply does not wait for beyond a deadline."""

import atexit
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")

EXIT_SECONDS = 8.0
_going_on: set[Future[Any]] = set()


@dataclass(frozen=True, slots=True)
class Crew:
    """Threads that work in one name. Whatever one of them starts joins it."""

    acting: Callable[[], AbstractContextManager[object]]
    started: list[Future[Any]] = field(default_factory=list)

    def do(self, work: Callable[[], T]) -> T:
        before = _crew.set(self)
        try:
            with self.acting():
                return work()
        finally:
            _crew.reset(before)


_crew: ContextVar[Crew | None] = ContextVar("crew", default=None)


def carried(work: Callable[[], T]) -> Callable[[], T]:
    """For another thread to do in this one's name."""
    return partial(crew.do, work) if (crew := _crew.get()) else work


def start(work: Callable[[], T]) -> Future[T]:
    """A pool's threads would keep the program from ending if the work hangs."""
    future, work = Future[T](), carried(work)
    if crew := _crew.get():
        crew.started.append(future)
    _going_on.add(future)
    future.add_done_callback(_going_on.discard)

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:  # noqa: BLE001
            future.set_exception(error)

    threading.Thread(target=run, name="cingulum-behind", daemon=True).start()
    return future


@atexit.register
def _finish() -> None:
    """A program may end without closing its chat, and a thread that is stopped inside a model aborts the process."""
    wait(list(_going_on), EXIT_SECONDS)
