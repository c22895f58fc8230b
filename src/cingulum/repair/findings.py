"""What an examination looks at, and what it finds."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cingulum.errors import InvalidInput
from cingulum.files import encodings
from cingulum.store.aside import Aside
from cingulum.store.store import Store

REPAIR = "`cingulum doctor --repair`"
# Of the files, sessions or items that one sentence could list.
MOST_NAMED = 20
ALLOW = "Give your user the right to read and write it."
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")


@dataclass(frozen=True, slots=True)
class Home:
    """One owner's folder. `store` only reads, and is None while the record cannot be relied on."""

    folder: Path
    owner: str
    store: Store | None


@dataclass(frozen=True, slots=True)
class Damage:
    """`problem` follows the file's name in a sentence. Without `mend`, only a person can put it right.

    `mend` gives sentences on what it could not bring back.
    """

    part: str
    path: Path
    problem: str
    remedy: str
    mend: Callable[[Aside], list[str] | None] | None = None


def refusal(path: Path, *, writing: bool = False) -> str:
    """Why a file that is there cannot be used, or "". It opens nothing, since closing would drop SQLite's locks."""
    if path.is_dir():
        return "is a folder, not a file"
    if path.exists() and not os.access(path, os.R_OK, effective_ids=os.access in os.supports_effective_ids):
        return "cannot be read"
    return "cannot be written" if writing and path.exists() and not os.access(path, os.W_OK) else ""


def garbling(data: bytes, size_before: int | None = None) -> str:
    """What shows that no editor saved this text, or "".

    A file may be saved in a Windows code page, but one that was UTF-8 does not then keep its size.
    """
    try:
        if _CONTROL.search(encodings.decode(data)):
            return "holds bytes that are not text"
        if len(data) == size_before:
            data.decode()
    except (InvalidInput, UnicodeDecodeError):
        return "holds bytes that are not text"
    return ""
