"""The resident's own files, and keeping it out of the way of a repair."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from cingulum.errors import Busy
from cingulum.hooks.quarters import ADDRESS, LOG, NOTES, RESIDENT_LOCK, STARTING_LOCK, Quarters
from cingulum.hooks.recorder import BOOKMARKS
from cingulum.repair.findings import REPAIR, Damage, refusal
from cingulum.store.aside import Aside

# A resident looks at its files four times a second, unless it is still loading.
LEAVING_SECONDS = 30.0
POLL_SECONDS = 0.05
_LOSSES = {
    NOTES: "`cingulum import` reads the transcript that it pointed to.",
    BOOKMARKS: "Its session is read from the start at its next event.",
}


def examine(quarters: Quarters) -> Iterator[Damage]:
    root = Path(quarters.folder)
    for path in (root / name for name in (ADDRESS, LOG, RESIDENT_LOCK, STARTING_LOCK)):
        if problem := refusal(path, writing=True):
            yield _damage(path, problem)
    if (root / ADDRESS).is_file() and not refusal(root / ADDRESS) and _is_garbled(quarters, ADDRESS):
        yield _damage(root / ADDRESS, "is garbled")
    for kind, loss in _LOSSES.items():
        for path in sorted((root / kind).glob("*")):
            if problem := refusal(path) or "is garbled" * _is_garbled(quarters, kind, path.name):
                yield _damage(path, problem, loss)


def _is_garbled(quarters: Quarters, *names: str) -> bool:
    return not quarters.read(*names) and Path(quarters.path(*names)).exists()


def _damage(path: Path, problem: str, *loss: str) -> Damage:
    remedy = " ".join([f"{REPAIR} sets it aside.", *loss])
    return Damage("resident", path, problem, remedy, partial(_set_aside, path, list(loss)))


def _set_aside(path: Path, loss: list[str], aside: Aside) -> list[str]:
    aside.take(path)
    return loss


@contextmanager
def dismissed(quarters: Quarters) -> Iterator[None]:
    """The resident leaves, and no hook starts another. Hooks leave notes meanwhile, which the next one takes up."""
    if not Path(quarters.folder).is_dir() or any(
        refusal(Path(quarters.path(name)), writing=True) for name in (RESIDENT_LOCK, STARTING_LOCK)
    ):
        yield
        return
    deadline, starting = time.monotonic() + LEAVING_SECONDS, None
    try:
        while (starting := starting or quarters.lock(STARTING_LOCK)) is None or quarters.is_occupied():
            if time.monotonic() > deadline:
                raise Busy("the hooks' background process does not leave; end it, and run the repair again")
            if starting:
                quarters.remove(ADDRESS)  # It takes that as its notice.
            time.sleep(POLL_SECONDS)
        yield
    finally:
        if starting:
            os.close(starting)
