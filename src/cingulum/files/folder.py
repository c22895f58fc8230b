"""The memories/ folder on disk. Paths are relative to it, with forward slashes."""

import os
import re
import stat
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import cast, get_args

from cingulum.errors import InvalidInput
from cingulum.records import MAX_BODY_BYTES, About

INDEX = "INDEX.md"
DRAFT = ".cingulum.tmp"
# Room for the largest body in UTF-16 with its exact copy, and for front matter.
MAX_FILE_BYTES = 8 * MAX_BODY_BYTES
# Two saves this close together can bear the same time: on most file systems, and on those that count in seconds.
TICK_NANOSECONDS, COARSE_TICK_NANOSECONDS = 20_000_000, 2_000_000_000
# A lock older than this was left by a git that crashed.
GIT_LOCK_SECONDS = 30
UNSURE = "?"

_SUFFIXES = (".md", ".markdown")
# Hidden files, and the locks and autosaves of editors.
_SKIPPED = (".", "~$", "#")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Changed(Exception):
    """Someone saved the file while we were about to replace it."""


def is_note(path: str) -> bool:
    return path.lower().endswith(_SUFFIXES) and path.lower() != INDEX.lower() and not is_skipped(path)


def is_skipped(path: str) -> bool:
    return any(part.startswith(_SKIPPED) for part in path.split("/")) or bool(_SURROGATE.search(path))


def stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def top(path: str) -> str:
    return path.partition("/")[0] if "/" in path else ""


def about(path: str) -> About | None:
    return cast(About, name) if (name := top(path).lower()) in get_args(About) else None


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}"


def age(stamp: str) -> float:
    return abs(time.time() - int(stamp.rstrip(UNSURE).partition(":")[2]) / 1e9)


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        # What the last scan had to pass over, as sentences.
        self.unreadable: list[str] = []

    def scan(self, check: Callable[[], None]) -> dict[str, str]:
        """The stamp of every note. `check` is called often, and raises to stop."""
        stamps, unreadable, waiting = {}, [], [""]
        while waiting:
            prefix = waiting.pop()
            try:
                with os.scandir(self.root / prefix) as entries:
                    for entry in entries:
                        check()
                        if (name := entry.name).startswith(_SKIPPED):
                            continue
                        if not name.isascii() and _SURROGATE.search(name):
                            unreadable.append(f"memories/{prefix}{name!a} has a name that is not UTF-8; rename it.")
                        elif entry.is_dir(follow_symlinks=False):
                            waiting.append(f"{prefix}{name}/")
                        elif name.lower().endswith(_SUFFIXES) and (prefix or name.lower() != INDEX.lower()):
                            with suppress(FileNotFoundError):
                                if stat.S_ISREG((status := entry.stat(follow_symlinks=False)).st_mode):
                                    stamps[prefix + name] = _stamp(status)
            except FileNotFoundError:
                continue
            except OSError as error:
                unreadable.append(f"memories/{prefix} cannot be read: {error.strerror}.")
        self.unreadable = unreadable
        return stamps

    def stamp(self, path: str) -> str | None:
        """None only if it is surely not there."""
        try:
            return _stamp(os.lstat(f"{self.root}/{path}"))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return "0:0"

    def read(self, path: str) -> tuple[bytes, str]:
        """The bytes and their stamp, which ends in UNSURE if a later save could bear the same one."""
        file = self._inside(path)
        if not stat.S_ISREG((status := file.lstat()).st_mode):
            raise InvalidInput("is a link or a folder, not a file")
        if status.st_size > MAX_FILE_BYTES:
            raise InvalidInput(f"is too large; a memory's body may have {MAX_BODY_BYTES:,} bytes")
        tick = TICK_NANOSECONDS if status.st_mtime_ns % TICK_NANOSECONDS else COARSE_TICK_NANOSECONDS
        unsure = abs(time.time_ns() - status.st_mtime_ns) < tick
        return file.read_bytes(), _stamp(status) + UNSURE * unsure

    def write(self, path: str, data: bytes, over: str | None) -> str:
        """Replace the file whole, if it still has the stamp `over`. Gives the new stamp."""
        file = self._inside(path)
        if over is None:
            file.parent.mkdir(parents=True, exist_ok=True)
        # Writers take turns, so one name will do, and what a crash left is soon overwritten.
        draft = file.with_name(DRAFT)
        try:
            draft.unlink(missing_ok=True)
            with draft.open("xb") as stream:
                stream.write(data)
            with suppress(OSError):
                # Finer than the system's own clock for files, so that an edit right after it bears another time.
                os.utime(draft, ns=(time.time_ns(),) * 2)
                if over:
                    draft.chmod(stat.S_IMODE(file.stat().st_mode))
            status = draft.stat()
            if self.stamp(path) != (over and over.rstrip(UNSURE)):
                raise Changed(path)
            draft.replace(file)
        except BaseException:
            with suppress(OSError):
                draft.unlink()
            raise
        return _stamp(status) + UNSURE * (status.st_mtime_ns % TICK_NANOSECONDS == 0)

    def move(self, path: str, to: str) -> None:
        self._inside(to).parent.mkdir(parents=True, exist_ok=True)
        self._inside(path).rename(self.root / to)

    def remove(self, path: str) -> None:
        self._inside(path).unlink(missing_ok=True)

    def free(self, path: str) -> str:
        """The path, or the nearest to it that names no file."""
        base, _, suffix = path.rpartition(".")
        number = 1
        while os.path.lexists(self.root / path):
            number += 1
            path = f"{base}-{number}.{suffix}"
        return path

    def has(self, folder: str) -> bool:
        return (self.root / folder).is_dir()

    def has_note(self, path: str) -> bool:
        """Whether a scan would find it."""
        with suppress(OSError, InvalidInput):
            return is_note(path) and stat.S_ISREG(self._inside(path).lstat().st_mode)
        return False

    def is_bare(self, folder: str) -> bool:
        try:
            with os.scandir(self.root / folder) as entries:
                return all(entry.name.startswith(_SKIPPED) for entry in entries)
        except (FileNotFoundError, NotADirectoryError):
            return True

    def is_respelling(self, one: str, other: str) -> bool:
        """Whether two paths are one file, on a file system that ignores case or the form of accents."""
        alike = len({unicodedata.normalize("NFC", each).casefold() for each in (one, other)}) == 1
        with suppress(OSError):
            return alike and (self.root / one).samefile(self.root / other)
        return False

    def git_is_at_work(self) -> bool:
        for folder in (self.root, *self.root.parents):
            with suppress(OSError):
                if abs(time.time() - (folder / ".git" / "index.lock").stat().st_mtime) < GIT_LOCK_SECONDS:
                    return True
        return False

    def _inside(self, path: str) -> Path:
        """memories/ itself may be a link, into a vault say. Nothing below it is followed."""
        folder = self.root
        for part in path.split("/")[:-1]:
            if (folder := folder / part).is_symlink():
                raise InvalidInput("lies behind a symbolic link, which is not followed")
        return self.root / path
