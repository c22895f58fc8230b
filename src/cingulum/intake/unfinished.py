"""A note of what is being erased, by which an erase that is cut short after its commit is finished later."""

import json
import os
from collections.abc import Collection
from pathlib import Path

from cingulum.errors import InvalidInput, NotFound
from cingulum.store import lookup
from cingulum.store.store import Store

# It holds ids, and no text.
NOTE = ".erasing"


def is_noted(folder: Path) -> bool:
    return os.path.lexists(folder / NOTE)


def note(folder: Path, ids: Collection[str]) -> None:
    """It is on disk before the erase commits."""
    draft = folder / f"{NOTE}.new"
    with draft.open("wb") as file:
        file.write(json.dumps(sorted(ids)).encode())
        file.flush()
        os.fsync(file.fileno())
    draft.replace(folder / NOTE)


def erased(folder: Path, store: Store) -> list[str]:
    """The noted ids that have left the record. The others are of an erase that never committed."""
    try:
        ids = json.loads((folder / NOTE).read_bytes())
    except (FileNotFoundError, ValueError):
        return []
    return [id for id in ids if isinstance(id, str) and not _is_held(store, id)] if isinstance(ids, list) else []


def clear(folder: Path) -> None:
    (folder / NOTE).unlink(missing_ok=True)


def _is_held(store: Store, id: str) -> bool:
    try:
        return bool(lookup.resolve(store, id, ("memory", "turn", "session", "entry")).row.id == id)
    except (NotFound, InvalidInput):  # Or it only begins other ids.
        return False
