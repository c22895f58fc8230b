"""An export's folder is empty at first, and marked as unfinished until its last file is written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from cingulum.errors import InvalidInput, StorageError

UNFINISHED = "UNFINISHED-EXPORT.txt"
_NOTICE = "This export of a Cingulum brain is still being written, or was cut short. Parts of it are missing.\n"


def require_empty(folder: Path) -> None:
    if (folder / UNFINISHED).exists():
        raise InvalidInput(f"{folder} holds an unfinished export; delete it, or export into another folder")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InvalidInput(f"{folder} is not an empty folder; export into a new or empty one")


@contextmanager
def filling(folder: Path) -> Iterator[None]:
    """The mark stays if the block fails, or its process dies."""
    try:
        require_empty(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / UNFINISHED).open("x", encoding="utf-8") as mark:
            mark.write(_NOTICE)
        yield
        (folder / UNFINISHED).unlink()
    except OSError as error:
        raise StorageError(f"cannot write the export in {folder}: {error.strerror or error}") from error


def refusal(folder: PurePath) -> InvalidInput:
    """Its last file may be torn, and a whole export would not replace what that had brought."""
    return InvalidInput(
        f"{folder} is an unfinished export, so nothing was imported; export again, or delete its {UNFINISHED} "
        "to import what there is"
    )
