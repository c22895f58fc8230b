"""Erase from the record, and then from all that follows it."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from cingulum.errors import Error, InvalidInput, StorageError
from cingulum.index.arrays import Busy, locked
from cingulum.intake import unfinished
from cingulum.intake.desk import Desk
from cingulum.intake.working import Working
from cingulum.reports import Erased
from cingulum.store import archive, aside, memories
from cingulum.store import erase as in_record
from cingulum.store.store import LOCAL_OWNER

log = logging.getLogger("cingulum")

# Outlasts another erase in a very large brain.
LOCK_SECONDS = 600.0

# It removes the files of the erased ids, and names those that it could not.
PurgeFiles = Callable[[Sequence[str]], list[str]]


def erase(desk: Desk, ids: Sequence[str], working: Working, purge_files: PurgeFiles) -> Erased:
    if not ids:
        raise InvalidInput("name what to erase")
    targets = [desk.named(id, "memory", "turn", "session", "entry") for id in ids]
    kept = in_record.memories_of(desk.store, targets)
    texts = {version.memory.title for row in kept for version in memories.history(desk.store, row.id)}
    texts |= {row.text for what, row in targets if what == "turn" and row.text}
    named = [row.id for _, row in targets]
    with _alone(desk, LOCK_SECONDS):
        # First, since the record is all that knows these texts.
        working._erase(named, texts)
        earlier = unfinished.erased(desk.folder, desk.store)
        with desk.store.write(desk.operation("erase", deliberate=False), desk.clock()) as write:
            erased = in_record.erase(write, targets)
            unfinished.note(desk.folder, gone := list(dict.fromkeys([*erased, *named, *earlier])))
        try:
            left = _purge(desk, gone, working, purge_files)
            if not left:
                unfinished.clear(desk.folder)
        except (StorageError, OSError) as error:
            raise StorageError(
                f"it is erased, but copies may be left until the brain is next opened, which finishes it: {error}"
            ) from error
    out_of_reach = ["backups, exports and version history of the brain", "the files that were imported"]
    out_of_reach += _copies(desk) + aside.purge(desk.folder)
    if not desk.store.database.is_sqlite:
        out_of_reach += [
            "PostgreSQL's write-ahead log and statistics, and the free space in its files, until it overwrites them",
            "the folders of other machines that share the record, until they next look at it",
        ]
    quoting = {id for row in kept for id in in_record.quoting(desk.store, row.title)}
    quoting.update(
        in_record.shelved(desk.store, [id for what, row in targets if what == "memory" for id in row.sources])
    )
    return Erased(ids=erased, quoted_by=sorted(quoting), out_of_reach=out_of_reach + left)


def finish(desk: Desk, working: Working, purge_files: PurgeFiles) -> None:
    """Finish an erase that was cut short, or try once more at what it left. A brain that cannot is still of use."""
    if not unfinished.is_noted(desk.folder):
        return
    try:
        with _alone(desk, 0):
            if (gone := unfinished.erased(desk.folder, desk.store)) and (
                left := _purge(desk, gone, working, purge_files)
            ):
                log.warning("An erase could not reach %s.", "; ".join(left))
            unfinished.clear(desk.folder)
    except Error as error:
        if not isinstance(error.__cause__, Busy):  # Or else it is still at work.
            log.warning("An erase is unfinished, and copies may be left: %s", error)


@contextmanager
def _alone(desk: Desk, seconds: float) -> Iterator[None]:
    try:
        with locked(desk.folder / "index" / f"{desk.store.owner}.erase.lock", seconds):
            yield
    except Busy as error:
        raise StorageError("another erase is still at work; try again") from error
    except OSError as error:
        raise StorageError(f"cannot erase in {desk.folder}: {error.strerror or error}") from error


def _purge(desk: Desk, gone: Sequence[str], working: Working, purge_files: PurgeFiles) -> list[str]:
    """All that comes after the commit, which can be done any number of times. Names what is left."""
    working._erase(set(gone), ())
    desk.churn.notes().erase(gone)
    left = purge_files(gone)
    desk.index.catch_up(embed=False)
    left += [f"{path}, which could not be deleted" for path in desk.index.leftovers()]
    for name, purged in (("brain.db", desk.store.database.purge()), ("working.db", desk.churn.purge())):
        if not purged:
            left.append(f"{name}-wal, until a program that is reading the brain closes it")
    return left


def _copies(desk: Desk) -> list[str]:
    """Those that the brain keeps of itself. A server's caller is not told where its folder is."""
    root = desk.folder if desk.store.owner == LOCAL_OWNER else desk.folder.parent.parent
    return [str(path.relative_to(root) if desk.served else path) for path in archive.kept_in(desk.folder, root)]
