"""A file on disk or in a zip, behind one interface."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, NoReturn
from weakref import WeakKeyDictionary

from cingulum.files import archives
from cingulum.importers.limits import EXPANDS_TOO_FAR, BadFile, expands_too_far

_FOLDERS = WeakKeyDictionary[zipfile.ZipFile, dict[PurePosixPath, list[zipfile.ZipInfo]]]()


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """`path` is a real Path only on disk. `above` lists the files in the folder above this file's own.

    `packed` is the room that it takes in a zip.
    """

    path: PurePath
    size: int
    stamp: str
    modified: datetime
    open: Callable[[], IO[bytes]]
    above: Callable[[], Iterable["Entry"]] = tuple
    packed: int | None = None


def on_disk(path: Path) -> Entry:
    status = path.stat()
    stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
    # A live SQLite database grows in its log while the file itself stays as it is.
    if path.suffix == ".db" and (log := path.with_name(f"{path.name}-wal")).is_file():
        stamp += f":{on_disk(log).stamp}"
    return Entry(
        path=path,
        size=status.st_size,
        stamp=stamp,
        modified=datetime.fromtimestamp(status.st_mtime, UTC),
        open=lambda: path.open("rb"),
        above=lambda: (on_disk(other) for other in sorted(path.parent.parent.iterdir()) if other.is_file()),
    )


def in_zip(archive: Path, member: zipfile.ZipInfo, open_zip: Callable[[Path], zipfile.ZipFile]) -> Entry:
    inner = member_path(member)

    def open_member() -> IO[bytes]:
        if cause := archives.obstacle(member):
            raise BadFile(cause)
        if expands_too_far(member.compress_size, member.file_size):
            raise BadFile(EXPANDS_TOO_FAR)
        return open_zip(archive).open(member)

    def above() -> Iterator[Entry]:
        for other in _folders(open_zip(archive)).get(inner.parent.parent, ()):
            yield in_zip(archive, other, open_zip)

    try:
        modified = datetime(*member.date_time).astimezone()
    except ValueError:  # Some writers leave the date as zeros.
        modified = on_disk(archive).modified
    return Entry(
        path=PurePath(archive, inner),
        size=member.file_size,
        stamp=f"{member.file_size}:{member.CRC}",
        modified=modified,
        open=open_member,
        above=above,
        packed=member.compress_size,
    )


def _folders(archive: zipfile.ZipFile) -> dict[PurePosixPath, list[zipfile.ZipInfo]]:
    """Sorted out once, since every note in a zip may ask."""
    if archive not in _FOLDERS:
        folders = _FOLDERS[archive] = {}
        for member in archive.infolist():
            folders.setdefault(member_path(member).parent, []).append(member)
    return _FOLDERS[archive]


def member_path(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/").lstrip("/"))


def unreadable(path: PurePath, cause: str) -> Entry:
    """Stands in for something in a folder that could not be listed, so that it is reported in its turn."""

    def refuse() -> NoReturn:
        raise BadFile(cause)

    now = datetime.now(UTC)
    return Entry(path=path, size=0, stamp=now.isoformat(), modified=now, open=refuse)
