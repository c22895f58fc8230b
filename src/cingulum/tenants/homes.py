"""Where each owner's files and rows are."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from cingulum.errors import InvalidInput, NotFound, StorageError
from cingulum.store import tenancy
from cingulum.store.database import Database
from cingulum.store.store import LOCAL_OWNER, Store

Storage = Literal["shared", "folder"]

RECORD = "brain.db"
# One spelling for each folder on any file system: no capitals, no accents to compose, and no dot at either end.
_NAME = re.compile(r"[a-z0-9]([a-z0-9._@+-]{0,98}[a-z0-9])?")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


class NoSuchOwner(NotFound):
    def __init__(self, owner: str) -> None:
        super().__init__(f"nothing is held on {owner}; `cingulum owners list` names the owners")


def checked_name(name: object) -> str:
    """The name of an owner or an organisation. It is never tidied, since two names would then be one."""
    if not isinstance(name, str) or not _NAME.fullmatch(name) or ".." in name or _DEVICE.fullmatch(name):
        raise InvalidInput(
            f"{str(name)[:100]!r} cannot name an owner: use up to 100 of a-z, 0-9 and . _ @ + -, "
            "with a letter or digit at each end, and no device's name such as nul"
        )
    return name


class Homes:
    """An owner with a record in their folder lives there, whatever the shared record holds of them."""

    def __init__(self, root: Path, shared: Database, for_new_owners: Storage) -> None:
        self.root = root
        self.owners = root / "owners"
        self.shared = shared
        self.for_new_owners = for_new_owners

    def folder(self, owner: str) -> Path:
        return self.root if owner == LOCAL_OWNER else self.owners / checked_name(owner)

    def record(self, owner: str) -> Path:
        return self.folder(owner) / RECORD

    def storage(self, owner: str) -> Storage | None:
        """None for an owner of whom nothing is recorded."""
        if owner != LOCAL_OWNER and self.record(owner).exists():
            return "folder"
        return "shared" if tenancy.is_enrolled(Store(self.shared, owner)) else None

    def require(self, owner: str) -> Storage:
        if (storage := self.storage(owner)) is None:
            raise NoSuchOwner(owner)
        return storage

    def names(self) -> list[str]:
        folders = {path.parent.name for path in self.owners.glob(f"*/{RECORD}") if _NAME.fullmatch(path.parent.name)}
        return sorted(folders | set(tenancy.enrolled(self.shared)))

    @contextmanager
    def opened(self, owner: str) -> Iterator[Store]:
        """An owner who is new is enrolled."""
        storage = self.storage(owner)
        if storage == "shared":
            yield Store(self.shared, owner)
        elif owner == LOCAL_OWNER or (storage or self.for_new_owners) == "shared":
            yield Store.open(self.shared, owner)
        else:
            with closing(Database(self.record(owner))) as database:
                yield Store.open(database, owner)


def make(folder: Path) -> None:
    try:
        if not folder.is_dir():
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, exist_ok=True)
    except (OSError, ValueError) as error:
        raise StorageError(f"cannot create {folder}: {getattr(error, 'strerror', error)}") from error


def sync(folder: Path) -> None:
    """Makes a rename in the folder outlast a power cut."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
