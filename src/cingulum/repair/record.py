"""brain.db and its write-ahead log."""

import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import numpy as np

from cingulum.errors import Busy, NewerFormat, StorageError
from cingulum.index.rows import Role
from cingulum.repair import indexes
from cingulum.repair.findings import ALLOW, MOST_NAMED, REPAIR, Damage, Home, refusal
from cingulum.store import feed
from cingulum.store.aside import FOLDER, Aside
from cingulum.store.damage import checking, looking
from cingulum.store.damage.salvage import Salvaged, salvage

RECORD = "brain.db"
RESTORE = "`cingulum restore` brings back a backup."
# A resident that was asked to leave may take twenty seconds to close the brain.
LEAVING_SECONDS = 25.0
POLL_SECONDS = 0.05
_LOG_MAGIC = (b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83")
# Among the files set aside, so that an erase names what a killed repair left there.
_WORKSHOP = "unfinished"
_SALVAGE = (
    f"{REPAIR} sets it aside, keeps every row that can be read, takes memories back from their Markdown files, and "
    f"says what was lost. {RESTORE}"
)
_HOLDS = {
    "versions": "earlier versions of memories",
    "entries": "goals, reminders and skills' records",
    "operations": "the undo history",
    "undo_records": "the undo history",
    "undo_rows": "the undo history",
    "tombstones": "the marks that keep erased items from being imported again",
    "exclusions": "the projects and sessions excluded from capture",
    "aliases": "projects' scopes",
    "tokens": "the server's tokens",
    "faculty_states": "what the faculties have learned",
    "sessions": "sessions' titles",
    "links": "links",
    "mentions": "entities",
    "entities": "entities",
    "core_texts": "core knowledge kept in the record",
}


def examine(folder: Path, owner: str) -> Iterator[Damage]:
    path, log = folder / RECORD, folder / f"{RECORD}-wal"
    salvaging = partial(Damage, "record", remedy=_SALVAGE, mend=partial(_replace, folder, owner))
    for file in (path, log, folder / f"{RECORD}-shm"):
        if problem := refusal(file, writing=True):
            yield salvaging(file, problem) if file.is_dir() else Damage("record", file, problem, ALLOW)
            return
    if not (path.exists() and path.stat().st_size):
        if (folder / "index").is_dir():
            yield salvaging(path, "is empty" if path.exists() else "is missing")
        return
    if _is_garbled(log):
        yield salvaging(log, "has a garbled header, so the latest writes cannot be read")
        return
    try:
        faults = checking.of_record(path)
    except StorageError as error:
        remedy = "Upgrade Cingulum." if isinstance(error, NewerFormat) else "Move it, or choose another folder."
        yield Damage("record", path, str(error), remedy)
        return
    # A first opening that was cut off leaves no tables, and no index either.
    if faults and (faults != ["holds no tables"] or (folder / "index").is_dir()):
        yield salvaging(path, "; it ".join(faults))


def lost_writes(home: Home) -> Iterator[Damage]:
    """SQLite passes over a torn log without a word. What followed the record has then seen more than it holds."""
    assert home.store
    shown, indexed = looking.files_position(home.folder / "working.db", home.owner), indexes.seen(home)
    head = feed.head(home.store)
    seen = max(indexed, shown["feed"] if shown and shown["epoch"] == head.epoch and not indexed else 0)
    if seen > head.feed:
        problem = f"lacks its last {seen - head.feed:,} changes: {RECORD}-wal was lost or torn, or it is an older copy"
        yield Damage("record", home.folder / RECORD, problem, _SALVAGE, partial(_replace, home.folder, home.owner))


def _is_garbled(log: Path) -> bool:
    try:
        with log.open("rb") as file:
            return file.read(4) not in (b"", *_LOG_MAGIC)
    except FileNotFoundError:
        return False


def _replace(folder: Path, owner: str, aside: Aside) -> list[str]:
    """The new record is whole before the old one moves, so a repair that is cut off can be run again."""
    path, workshop = folder / RECORD, folder / FOLDER / _WORKSHOP
    _await_release(path, LEAVING_SECONDS if (folder / "resident").is_dir() else 0)
    before = _stamps(path)
    shutil.rmtree(workshop, ignore_errors=True)
    workshop.mkdir(mode=0o700, parents=True)
    try:
        saved = salvage(path, workshop / RECORD, datetime.now(UTC))
        if faults := checking.of_record(workshop / RECORD):
            raise StorageError(f"{path} was left as it is, since what could be read of it {faults[0]}. {RESTORE}")
        said = list(_account(saved, folder, owner))
        _await_release(path, 0)
        if _stamps(path) != before:
            raise Busy(f"{path} was written to during the repair, and was left as it is; run the repair again")
        # Without what working.db knows of them, the files are read afresh, and give back what the record lacks.
        aside.take_database(folder / "working.db")
        aside.take_database(path)
        (workshop / RECORD).replace(path)
        aside.take(folder / "index" / owner)
    finally:
        shutil.rmtree(workshop, ignore_errors=True)
    return said


def _stamps(path: Path) -> list[tuple[int, int]]:
    files = (path, Path(f"{path}-wal"))
    return [(status.st_size, status.st_mtime_ns) for each in files if each.exists() and (status := each.stat())]


def _await_release(path: Path, seconds: float) -> None:
    """Whoever has it open would go on writing to the file that was set aside. Windows refuses the move by itself."""
    if sys.platform == "win32" or not path.is_file():
        return
    import fcntl

    deadline = time.monotonic() + seconds
    with path.open("r+b") as file:
        while True:
            try:
                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return
            except (BlockingIOError, PermissionError):
                if time.monotonic() >= deadline:
                    raise Busy(
                        f"another program has {path} open; close your agents, `cingulum ui` and `cingulum serve`, "
                        "and run the repair again"
                    ) from None
                time.sleep(POLL_SECONDS)


def _account(saved: Salvaged, folder: Path, owner: str) -> Iterator[str]:
    yield f"Kept from the damaged record: {len(saved.memories):,} memories and {len(saved.turns):,} turns."
    if saved.from_versions:
        yield f"Rebuilt from their history, without their learned strength: {saved.from_versions:,} of those memories."
    yield from _missed(saved, folder, owner)
    if saved.shortened:
        sessions = [f"{id} ({had - has:,} of {had:,})" for id, (had, has) in saved.shortened.items()]
        yield f"Sessions that lost turns: {_some(sessions)}."
    if saved.garbled_turns:
        yield f"Turns kept with garbled parts: {_some(sorted(saved.garbled_turns))}."
    if torn := sorted({_HOLDS[name] for name in saved.torn if name in _HOLDS}):
        yield f"Lost in part or whole, and not countable: {'; '.join(torn)}."
    if saved.refused:
        dropped = [f"{count:,} of {name}" for name, count in saved.refused.items()]
        yield f"Rows dropped as impossible: {_some(dropped)}."
    yield f"Working memory and access counts start afresh. {RESTORE}"


def _missed(saved: Salvaged, folder: Path, owner: str) -> Iterator[str]:
    """The index has a row for each item that there was."""
    if (rows := indexes.last_rows(folder, owner)) is None:
        yield "With no index to compare it to, what else it held cannot be counted."
        return
    is_lost = np.isin(rows["role"], list(Role))
    is_lost[[ordinal for its, ordinal in saved.memories | saved.turns if its == owner and ordinal < len(rows)]] = False
    is_memory = rows["role"] == Role.MEMORY.value
    if count := np.count_nonzero(is_lost & is_memory):
        yield f"Lost from the record: {count:,} memories. Those with a file come back, without their history."
    if len(times := rows["at"][is_lost & ~is_memory]):
        first, last = (np.datetime64(int(each), "s").astype("datetime64[D]") for each in (times.min(), times.max()))
        yield f"Lost: {len(times):,} turns, dated {first} to {last}. `cingulum import` reads transcripts again."
    if not is_lost.any():
        yield "Every memory and turn that the index knew of is there."


def _some(names: Sequence[str]) -> str:
    more = f", and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more
