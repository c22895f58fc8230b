"""A backup as a file: a zip whose manifest gives its format, its date, and each entry's size and checksum."""

import hashlib
import json
import os
import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import IO

from filelock import FileLock

from cingulum.errors import Error, InvalidInput, NewerFormat, StorageError
from cingulum.store.schema import FORMAT

LAYOUT = 1
MANIFEST = "cingulum-backup.json"
RECORD = "brain.db"
# In a brain: the copies that it keeps of itself.
FOLDER = "backups"
CHUNK_BYTES = 1 << 20
# For each entry: the longest path that a system allows, and its checksum.
MANIFEST_BYTES = 5000
# Past this many files, flushing the whole system is quicker than flushing each.
MOST_FLUSHED = 1000
_PARTIAL = ".cingulum-partial-"
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError, TypeError, AttributeError)


@dataclass(frozen=True, slots=True)
class Manifest:
    """`homes` are the owners whose files it holds beside their rows. `entries` gives each one's size and SHA-256."""

    layout: int
    format: int
    at: str
    homes: list[str]
    entries: dict[str, tuple[int, str]]


def is_plain(name: str) -> bool:
    """Whether it stays inside the folder that it is joined to, and can be spelt in a zip."""
    is_odd = any(each in "\\\0" or "\ud800" <= each <= "\udfff" for each in name)
    return not is_odd and not {"", ".", ".."} & set(name.split("/"))


def folder_in(brain: Path) -> Path:
    (folder := brain / FOLDER).mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(OSError), (folder / ".gitignore").open("xb") as file:
        file.write(b"*\n")
    return folder


def new_name(folder: Path, stem: str, suffix: str = ".zip") -> Path:
    dated = f"{stem}-{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
    names = (folder / f"{dated}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for path in names if not path.exists())


def kept_in(*brains: Path) -> list[Path]:
    """The copies inside these folders, with whatever a backup or a restore that was killed left there."""
    found = {path for brain in brains for path in (brain / FOLDER).glob("*")}
    return sorted(path for path in found if path.name not in (".gitignore", ".lock"))


def flush(path: Path) -> None:
    """Makes a file, or the names in a folder, outlast a power cut."""
    if os.name != "posix" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def flush_all(paths: Iterable[Path]) -> None:
    """With their folders."""
    every = {each for path in paths for each in (path, path.parent)}
    if len(every) > MOST_FLUSHED and hasattr(os, "sync"):
        os.sync()
    else:
        for path in every:
            flush(path)


class Writer:
    """`scratch` is a private folder that goes when the archive is done."""

    def __init__(self, zipped: zipfile.ZipFile, scratch: Path) -> None:
        self.scratch = scratch
        self.entries: dict[str, tuple[int, str]] = {}
        self._zipped = zipped

    def add(self, name: str, path: Path) -> None:
        with path.open("rb") as source:
            entry = zipfile.ZipInfo(name, datetime.now(UTC).timetuple()[:6])
            entry.compress_type = zipfile.ZIP_DEFLATED
            entry.external_attr = (stat.S_IFREG | 0o600 | os.fstat(source.fileno()).st_mode & stat.S_IXUSR) << 16
            with self._zipped.open(entry, "w", force_zip64=True) as target:
                self.entries[name] = _pour(source, target)


@contextmanager
def writing(path: Path, format: int, homes: Sequence[str] = ()) -> Iterator[Writer]:
    """The file appears whole or not at all."""
    try:
        with _scratch(path.parent) as scratch:
            (draft := scratch / "draft").touch(0o600)
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as zipped:
                yield (writer := Writer(zipped, scratch))
                manifest = Manifest(LAYOUT, format, datetime.now(UTC).isoformat(), list(homes), writer.entries)
                zipped.writestr(MANIFEST, json.dumps(asdict(manifest)))
            flush(draft)
            draft.replace(path)
            flush(path.parent)
    except OSError as error:
        raise StorageError(f"cannot write the backup {path}: {error}") from error


def is_backup(path: Path) -> bool:
    with suppress(OSError, *_BROKEN), zipfile.ZipFile(path) as zipped:
        return MANIFEST in zipped.namelist()
    return False


def read(path: Path, into: Path | None = None) -> Manifest:
    """Check every byte against the manifest, and unpack it if a folder is given."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InvalidInput(f"cannot read {path}: {error.strerror}") from error
    try:
        with file, zipfile.ZipFile(file) as zipped:
            manifest = _manifest(path, zipped)
            needed = sum(size for size, _ in manifest.entries.values())
            if into and needed > shutil.disk_usage(into).free:
                raise StorageError(f"{path} unpacks to {needed:,} bytes, more than is free; nothing was changed")
            for name, (size, digest) in manifest.entries.items():
                if _unpack(zipped, name, into) != (size, digest):
                    raise ValueError(f"{name} does not match its checksum")
            return manifest
    except Error:
        raise
    except (OSError, *_BROKEN) as error:
        if into and isinstance(error, OSError):
            raise StorageError(f"cannot unpack {path}: {error}; nothing was changed") from error
        raise InvalidInput(f"{path} is damaged, or is no backup ({error}); nothing was changed") from error


def _manifest(path: Path, zipped: zipfile.ZipFile) -> Manifest:
    listed = zipped.infolist()
    if zipped.getinfo(MANIFEST).file_size > MANIFEST_BYTES * len(listed):
        raise ValueError("its manifest is too large")
    given = json.loads(zipped.read(MANIFEST))
    if given["layout"] > LAYOUT or given["format"] > FORMAT:
        raise NewerFormat(f"{path} was written by a later version; upgrade Cingulum")
    manifest = Manifest(**given)
    datetime.fromisoformat(manifest.at)
    for name in [*(each.filename for each in listed), *manifest.homes]:
        if not is_plain(name):
            raise ValueError(f"the entry {name[:100]!r} leads out of the brain")
    sizes = sorted((each.filename, each.file_size) for each in listed if each.filename != MANIFEST)
    if sizes != sorted((name, size) for name, (size, _) in manifest.entries.items()):
        raise ValueError("its entries are not those of its manifest")
    if any(each.compress_type not in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED) for each in listed):
        raise ValueError("it is packed in a way that cannot be streamed")
    return manifest


def _unpack(zipped: zipfile.ZipFile, name: str, into: Path | None) -> tuple[int, str]:
    with zipped.open(name) as source:
        if into is None:
            return _pour(source, None)
        (path := into / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(0o600 | zipped.getinfo(name).external_attr >> 16 & stat.S_IXUSR, exist_ok=False)
        with path.open("wb") as target:
            return _pour(source, target)


def _pour(source: IO[bytes], target: IO[bytes] | None) -> tuple[int, str]:
    size, digest = 0, hashlib.sha256()
    while chunk := source.read(CHUNK_BYTES):
        size += len(chunk)
        digest.update(chunk)
        if target:
            target.write(chunk)
    return size, digest.hexdigest()


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    """It is locked while in use, which tells it from one that a killed backup left."""
    for draft in parent.glob(f"{_PARTIAL}*/draft"):
        with suppress(OSError), FileLock(draft.with_name("lock"), timeout=0):
            shutil.rmtree(draft.parent)
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp(prefix=_PARTIAL, dir=parent))
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        stack.enter_context(FileLock(folder / "lock"))
        yield folder
