"""What `--brain` names. A slip of the keys must not make an empty brain, which would answer that it has nothing."""

import os
from typing import TYPE_CHECKING

from cingulum import settings
from cingulum.errors import InvalidInput

if TYPE_CHECKING:
    from cingulum.tenants import Tenants

# A brain has at least one of these, even if it is only its Markdown, is damaged, or has its record in PostgreSQL.
_SIGNS = frozenset({"brain.db", settings.CONFIG_FILE, "index", "memories", "identity.md", "backups", ".restoring"})


def lacks_brain(named: str | None) -> bool:
    """Never so of the default place, which is made on first use, nor of a database or a server."""
    if not named or "://" in named or os.environ.get("CINGULUM_DATABASE"):
        return False
    try:
        return _SIGNS.isdisjoint(os.listdir(os.path.expanduser(named)))  # noqa: PTH111, PTH208
    except FileNotFoundError:
        return True
    except (OSError, ValueError):  # Opening it says what is wrong.
        return False


def require_brain(named: str | None) -> None:
    if lacks_brain(named):
        raise InvalidInput(f"there is no brain in {named}; check --brain, or make one there with `cingulum init`")


def open_tenants(named: str | None, *, creates: bool = False) -> "Tenants":
    place = settings.default_location() if named is None else named
    if "://" in place:
        raise InvalidInput("this works on a server's own folder; run it on that machine, with --brain FOLDER")
    if not creates:
        require_brain(place)
    from cingulum.opening import open
    from cingulum.tenants import Tenants

    return Tenants(place, opener=open)
