"""Work that a reply does not wait for beyond a deadline."""

import atexit
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

T = TypeVar("T")

EXIT_SECONDS = 8.0
_going_on: set[Future[Any]] = set()


def start(work: Callable[[], T]) -> Future[T]:
    """A pool's threads would keep the program from ending if the work hangs."""
    future = Future[T]()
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
