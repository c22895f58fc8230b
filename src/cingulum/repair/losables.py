"""working.db, logs.db and the log's archive. Nothing that was acknowledged is in them, so they start afresh."""

import gzip
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cingulum.repair.findings import REPAIR, Damage, Home, refusal
from cingulum.sleep.logs import ARCHIVE, SUFFIX
from cingulum.store.aside import Aside
from cingulum.store.damage import checking

_HOLDS = {"working.db": "Working memory and access counts start afresh.", "logs.db": "This month's log starts afresh."}
_READ_BYTES = 1 << 20


def examine(home: Home) -> Iterator[Damage]:
    for name, loss in _HOLDS.items():
        path = home.folder / name
        if path.exists():
            refused = (refusal(Path(f"{path}{suffix}"), writing=True) for suffix in ("", "-wal", "-shm"))
            if problem := next(filter(None, refused), "") or checking.of_losable(path):
                yield Damage("logs" if name == "logs.db" else "working", path, problem, *_afresh(path, loss))
    for path in sorted((home.folder / ARCHIVE).glob(f"*{SUFFIX}")):
        if problem := refusal(path, writing=True) or _unpacking(path):
            yield Damage("logs", path, problem, *_afresh(path, "That month's timings are lost."))


def _afresh(path: Path, loss: str) -> tuple[str, "partial[list[str]]"]:
    return f"{REPAIR} sets it aside. {loss}", partial(_set_aside, path, loss)


def _set_aside(path: Path, loss: str, aside: Aside) -> list[str]:
    aside.take_database(path)
    return [loss]


def _unpacking(path: Path) -> str:
    try:
        with gzip.open(path) as file:
            while file.read(_READ_BYTES):
                pass
    except (OSError, EOFError, zlib.error):
        return "does not unpack"
    return "" if path.stat().st_size else "is empty"
