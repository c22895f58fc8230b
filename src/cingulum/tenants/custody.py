"""List, move and erase owners. Each step can be killed: the owner is whole, and running it again ends the job."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from cingulum.errors import InvalidInput, StorageError
from cingulum.index.index import drop_owner
from cingulum.store import formats, tenancy, tokens
from cingulum.store.database import Database
from cingulum.store.store import LOCAL_OWNER, Store
from cingulum.tenants import leftovers, locks
from cingulum.tenants.homes import RECORD, Homes, NoSuchOwner, Storage, sync
from cingulum.tenants.tenants import Tenants

# Outlasts a night's sleep, which is the longest that a server works for one owner.
PATIENCE_SECONDS = 60.0
# While this is in an owner's folder, whichever copy of their rows is not in use is ours to remove.
MOVING = "moving"
INCOMING = f"incoming-{RECORD}"


@dataclass(frozen=True, slots=True)
class Owner:
    """`moving` is True during a move, and after one that was cut short."""

    name: str
    storage: Storage
    memories: int
    turns: int
    moving: bool


def listed(homes: Homes) -> list[Owner]:
    found = []
    for name in homes.names():
        if storage := homes.storage(name):
            with homes.opened(name) as store:
                kept, said, _ = tenancy.holdings(store)
            found.append(Owner(name, storage, kept, said, (homes.folder(name) / MOVING).exists()))
    return found


def move(homes: Homes, owner: str, to: Storage, patience: float = PATIENCE_SECONDS) -> int:
    """Gives how many rows were copied, which is none if the owner was there already."""
    homes.require(hosted(owner, "moved"))
    leftovers.clear(homes, owner)
    folder, shared, count = homes.folder(owner), Store(homes.shared, owner), 0
    with locks.alone(homes, owner, patience):
        now, mark = homes.require(owner), folder / MOVING
        if not mark.exists():
            if now == to:
                return 0
            if now == "folder" and any(tenancy.holdings(shared)):
                raise StorageError(
                    f"{owner} is in {folder}, and a server with another folder has begun them anew in the shared "
                    "record; nothing was changed. Export and erase them there first"
                )
            mark.touch()
            sync(folder)
        if (now, to) == ("shared", "folder"):
            with new_record(folder, owner) as target:
                count = tenancy.move(shared, target, lambda: switch_to(target, folder))
        elif (now, to) == ("folder", "shared"):
            with homes.opened(owner) as source:
                count = tenancy.copy(source, shared)
        if to == "folder":
            tenancy.delete(shared)
            _purge(homes)
        else:
            _remove(folder / RECORD)
            _remove(folder / INCOMING)
            sync(folder)
        mark.unlink()
    return count


def erase(tenants: Tenants, owner: str, patience: float = PATIENCE_SECONDS) -> int:
    """Gives how many tokens went. They go first, so that nobody adds to what is left if this is cut short."""
    homes = tenants.homes
    folder = homes.folder(hosted(owner, "erased"))
    is_named = any(owner in (each.owner, *each.organisations) for each in tokens.listed(homes.shared))
    if not (is_named or folder.exists() or homes.storage(owner)):
        raise NoSuchOwner(owner)
    if folder.is_symlink():
        raise InvalidInput(f"{folder} is a link, so nothing was erased; put the folder itself in its place")
    with locks.alone(homes, owner, patience):
        revoked = tokens.drop_owner(homes.shared, owner)
        drop_owner(tenants.settings.index, folder, owner)
        leftovers.note(homes, owner)
        tenancy.delete(Store(homes.shared, owner))
        _remove(folder / RECORD)
        _purge(homes)
        shutil.rmtree(folder)
    return revoked


def hosted(owner: str, done: str) -> str:
    if owner == LOCAL_OWNER:
        raise InvalidInput(f"{owner} is the server's own brain, and cannot be {done}")
    return owner


@contextmanager
def new_record(folder: Path, owner: str) -> Iterator[Store]:
    """An empty record that nobody opens before `switch_to`."""
    _remove(folder / INCOMING)
    with closing(Database(folder / INCOMING)) as database:
        formats.prepare(database)
        yield Store(database, owner)


def switch_to(new: Store, folder: Path) -> None:
    new.database.close()  # The last connection to go writes the log into the file.
    if Path(f"{folder / INCOMING}-wal").exists():
        raise StorageError(f"another program has {folder / INCOMING} open, so nothing was changed")
    _remove(folder / RECORD)
    (folder / INCOMING).rename(folder / RECORD)
    sync(folder)


def _remove(record: Path) -> None:
    """The file goes before its log, without which it could open as an older self."""
    for suffix in ("", "-wal", "-shm"):
        Path(f"{record}{suffix}").unlink(missing_ok=True)


def _purge(homes: Homes) -> None:
    if not homes.shared.purge():
        raise StorageError(f"a long read keeps deleted rows in the log of {homes.shared.name}; run this again")
