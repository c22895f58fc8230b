"""The brain's skills/ folder: each skill as a person sees it, and every version of it under .snapshots/."""

import json
import shutil
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from filelock import FileLock, Timeout

from cingulum.errors import InvalidInput, StorageError
from cingulum.mind.skills import bundle
from cingulum.mind.skills.bundle import Files
from cingulum.store.rows import digest

LOCK_SECONDS = 30


class Mark(NamedTuple):
    """How a folder was last seen: its `stamp`, whose version it held, and why it was refused, if it was.

    `operation` brought the skill. Where the record knows that and not the skill, the skill has been taken back.
    """

    stamp: str = ""
    id: str = ""
    version: str = ""
    operation: str = ""
    problem: str = ""


def plain_name(name: str) -> str:
    """A name can come from an import, and must never lead out of the folder that it is joined to."""
    if not name or name.startswith(".") or "\0" in name or PureWindowsPath(name).name != name:
        raise InvalidInput(f"{name[:80]!r} cannot be a skill's name")
    return name


class Disk:
    def __init__(self, brain: Path) -> None:
        self.root = brain / "skills"
        self._snapshots = self.root / ".snapshots"
        self._marks = self._snapshots / "seen.json"
        self._threads = threading.RLock()
        self._processes = FileLock(self._snapshots / "lock", timeout=LOCK_SECONDS)

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            with self._threads:
                self._snapshots.mkdir(parents=True, exist_ok=True)
                with self._processes:
                    yield
        except Timeout:
            raise StorageError("another program is changing the skills; try again") from None
        except OSError as error:
            raise StorageError(f"cannot use {error.filename or self.root}: {error.strerror or error}") from error

    def marks(self) -> dict[str, Mark]:
        """Without them, every folder is read again."""
        try:
            return {name: Mark(*each) for name, each in json.loads(self._marks.read_bytes()).items()}
        except (FileNotFoundError, ValueError, TypeError, AttributeError):
            return {}

    def mark(self, name: str, mark: Mark | None) -> None:
        marks = {key: each for key, each in (self.marks() | {name: mark}).items() if each}
        (new := self._marks.with_suffix(".new")).write_text(json.dumps(marks), "utf-8")
        new.replace(self._marks)

    def folder(self, name: str) -> Path:
        return self.root / plain_name(name)

    def folders(self) -> list[str]:
        names = [each.name for each in self.root.iterdir() if each.is_dir() and not each.name.startswith((".", "__"))]
        return [each for each in names if PureWindowsPath(each).name == each]

    def stamp(self, name: str) -> str:
        """It changes when any file does, and is empty if there is no folder."""
        folder, seen = self.folder(name), []
        if not folder.is_dir():
            return ""
        for path in bundle.listing(folder):
            with suppress(FileNotFoundError):
                status = path.lstat()
                seen.append(f"{path.relative_to(folder)!r} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
        return digest("folder", *seen)

    def read(self, name: str) -> Files:
        if self.folder(name).is_symlink():
            raise InvalidInput("it is a link; `cingulum skills install` copies what it leads to")
        return bundle.read_folder(self.folder(name))

    def lay(self, name: str, files: Files) -> None:
        """Make a folder hold these files and no others. Its clutter, such as .git, is left alone."""
        folder, same = self.folder(name), set()
        if folder.is_symlink():
            folder.unlink()
        for path in bundle.listing(folder):
            wanted = files.get(inner := path.relative_to(folder).as_posix())
            is_plain = path.is_file() and not path.is_symlink()
            if wanted and is_plain and wanted == (path.read_bytes(), bool(path.stat().st_mode & 0o100)):
                same.add(inner)
            else:
                path.unlink()
                for parent in path.relative_to(self.root).parents[: -2 if files else -1]:
                    with suppress(OSError):
                        (self.root / parent).rmdir()
        bundle.write_folder(folder, {inner: file for inner, file in files.items() if inner not in same})

    def has(self, id: str, version: str) -> bool:
        return version.isalnum() and (self._snapshots / digest(id) / version).is_dir()

    def keep(self, id: str, files: Files) -> None:
        target = self._snapshots / digest(id) / bundle.version(files)
        shutil.rmtree(new := target.with_suffix(".new"), ignore_errors=True)
        bundle.write_folder(new, files)
        shutil.rmtree(target, ignore_errors=True)
        new.rename(target)

    def snapshot(self, id: str, version: str) -> Files:
        files = bundle.read_folder(self._snapshots / digest(id) / version) if self.has(id, version) else {}
        if bundle.version(files) != version:
            raise StorageError(f"the snapshot {version[:8]} in {self._snapshots} is missing or has been changed")
        return files

    def prune(self, id: str, kept: Collection[str]) -> None:
        for each in (self._snapshots / digest(id)).iterdir():
            if each.name not in kept:
                shutil.rmtree(each)

    def erase(self, folders: Collection[str], living: Collection[str]) -> None:
        """These folders, and all snapshots but those of the `living` ids."""
        for name in folders:
            self.lay(name, {})
            shutil.rmtree(self.folder(name), ignore_errors=not self.folder(name).exists())
            self.mark(name, None)
        spared = set(map(digest, living))
        for each in self._snapshots.iterdir():
            if each.is_dir() and each.name not in spared:
                shutil.rmtree(each)
