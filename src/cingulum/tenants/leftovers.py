"""Servers that share PostgreSQL each have a folder. This clears one of an owner whom another server erased."""

import shutil

from cingulum.store import tenancy
from cingulum.store.rows import digest
from cingulum.store.tenancy import SINCE
from cingulum.tenants import locks
from cingulum.tenants.homes import Homes

PATIENCE_SECONDS = 2.0


def note(homes: Homes, owner: str) -> None:
    """For the other servers, and for a restore, which must not bring the owner back."""
    tenancy.note_erasure(homes.shared, digest(owner))


def clear(homes: Homes, owner: str, *, reusing: bool = True) -> None:
    """Before a folder is used, so that a new owner of an old name inherits nothing."""
    if homes.shared.is_sqlite or not (erased := tenancy.erasures(homes.shared, digest(owner))):
        return
    folder, when = homes.folder(owner), erased[digest(owner)].isoformat()

    def is_stale() -> bool:
        return not (folder / SINCE).is_file() or (folder / SINCE).read_text() != when

    if is_stale():
        with locks.alone(homes, owner, PATIENCE_SECONDS):
            if is_stale():
                shutil.rmtree(folder)
                if reusing:
                    folder.mkdir(mode=0o700, exist_ok=True)
                    (folder / SINCE).write_text(when)


def suspects(homes: Homes) -> list[str]:
    erased = {} if homes.shared.is_sqlite else tenancy.erasures(homes.shared)
    return [path.name for path in homes.owners.glob("*") if digest(path.name) in erased] if erased else []
