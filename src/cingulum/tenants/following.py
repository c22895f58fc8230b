"""Carry what owners erased through other servers into this one's folders, though they make no call here."""

import logging
from typing import TYPE_CHECKING

from cingulum.errors import Error
from cingulum.intake.erased_elsewhere import followed
from cingulum.store import erasures

if TYPE_CHECKING:
    from cingulum.tenants.tenants import Tenants

log = logging.getLogger("cingulum")


def follow(tenants: "Tenants") -> None:
    for owner, count in erasures.by_owner(tenants.database).items():
        try:
            folder = tenants.homes.folder(owner)
            if followed(folder) != count and folder.is_dir() and tenants.homes.storage(owner) == "shared":
                with tenants.visiting(owner, in_passing=True) as brain:
                    brain._erased_elsewhere.follow(wait=True)
        except (Error, OSError) as error:
            log.warning("Another server's erase has not reached this one's folder yet: %s", type(error).__name__)
