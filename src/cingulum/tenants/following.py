"""Carry what other servers have erased into this server's folders, also for owners who make no calls."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cingulum.errors import Error
from cingulum.intake import erased_elsewhere
from cingulum.store import departures
from cingulum.tenants import locks

if TYPE_CHECKING:
    from cingulum.tenants.tenants import Tenants

log = logging.getLogger("cingulum")

# In the server's folder: the ids of the departures that it has dealt with.
MARK = ".departures"
# An owner whose calls outlast it is left for the next round.
PATIENCE_SECONDS = 5.0


def follow(tenants: "Tenants") -> None:
    gone, erasures = departures.news(tenants.database)
    homes, mark = tenants.homes, tenants.folder / MARK
    done = set(mark.read_text().split()) if mark.exists() else set()
    if new := gone.keys() - done:
        names = {departures.digest_of(path.name): path.name for path in homes.owners.glob("[!.]*")}
        for id in new:
            with _or_later():
                # A folder with a record of its own is not a copy of what was erased.
                if (owner := names.pop(gone[id], None)) and not homes.record(owner).exists():
                    with locks.alone(homes, owner, PATIENCE_SECONDS):
                        shutil.rmtree(homes.folder(owner))
                with mark.open("a") as file:
                    file.write(f"{id}\n")
    for owner, count in erasures.items():
        folder = homes.folder(owner)
        if erased_elsewhere.followed(folder) != count and folder.is_dir() and homes.storage(owner) == "shared":
            with _or_later(), tenants.visiting(owner, in_passing=True) as brain:
                brain._erased_elsewhere.follow(wait=True)


@contextmanager
def _or_later() -> Iterator[None]:
    try:
        yield
    except (Error, OSError) as error:
        log.warning("Another server's erase has not reached this one's folder yet: %s", error)
