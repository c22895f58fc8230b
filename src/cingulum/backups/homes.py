"""The files beside one owner's record that a backup holds, and how they are put back."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import tomlkit

from cingulum.errors import InvalidInput, StorageError
from cingulum.files import encodings
from cingulum.files.context import LOCK_FILE, LOCK_SECONDS
from cingulum.files.folder import INDEX, is_note
from cingulum.index.arrays import Busy, locked
from cingulum.mind.skills.disk import Disk
from cingulum.settings import CONFIG_FILE
from cingulum.store import archive
from cingulum.store.store import LOCAL_OWNER

OWNERS, MEMORIES, WORKING = "owners", "memories", "working.db"
KEPT = (CONFIG_FILE, "identity.md", "core", "skills", MEMORIES)
# These sections' `url` stays with the place. It may hold a password, and a copy must not write to the original's.
_ADDRESSED = ("record", "index")
# How long to wait for another backup or restore of the same folder.
PATIENCE_SECONDS = 60.0
_SKILLS_LOCK = "skills/.snapshots/lock"


def home_of(root: Path, owner: str) -> Path:
    if "/" in owner or not archive.is_plain(owner):
        raise InvalidInput(f"{owner[:100]!r} cannot name an owner")
    return root if owner == LOCAL_OWNER else root / OWNERS / owner


def with_records(root: Path) -> list[str]:
    """The owners who have a record of their own in their folder."""
    return sorted(path.parent.name for path in (root / OWNERS).glob(f"*/{archive.RECORD}"))


@contextmanager
def undisturbed(root: Path) -> Iterator[None]:
    """One backup or restore of a folder at a time."""
    try:
        with locked(archive.folder_in(root) / ".lock", PATIENCE_SECONDS):
            yield
    except Busy as error:
        raise StorageError(f"{root} is being backed up or restored; try again when that is done") from error


@contextmanager
def held(home: Path) -> Iterator[None]:
    """Meanwhile no process of ours changes the files, or what working.db knows of them."""
    try:
        with locked(home / LOCK_FILE, LOCK_SECONDS):
            if (disk := Disk(home)).root.is_dir():
                with disk.locked():
                    yield
            else:
                yield
    except Busy as error:
        raise StorageError(f"another process has held {home / LOCK_FILE} for too long; try again") from error


def files(home: Path, tops: tuple[str, ...], passed_over: list[str]) -> Iterator[str]:
    """Links are followed only as far as the brain follows them. Git's folders and an editor's are not ours."""
    waiting = list(tops)
    while waiting:
        path = home / (name := waiting.pop())
        top, _, below = name.partition("/")
        if path.name == ".git" or name == _SKILLS_LOCK or (top == MEMORIES and path.name.startswith(".")):
            continue
        is_followed = not below or (top == "core" and path.is_file())
        if not archive.is_plain(name) or (path.is_symlink() and not is_followed):
            passed_over.append(f"{str(path)!a} is a link or has an odd name, and was passed over.")
        elif path.is_dir():
            with suppress(FileNotFoundError):
                waiting += [f"{name}/{each.name}" for each in path.iterdir()]
        elif path.is_file():
            yield name


def lay(source: Path, home: Path, tops: tuple[str, ...]) -> None:
    """Make the home's files the source's, in place: memories/ may be a vault, or under git."""
    for name in files(home, tops, []):
        top, _, below = name.partition("/")
        if not (source / name).is_file() and (top != MEMORIES or is_note(below) or below == INDEX):
            (home / name).unlink(missing_ok=True)
            for parent in Path(name).parents[:-2]:
                with suppress(OSError):
                    (home / parent).rmdir()
    for name in files(source, tops, []):
        given, path = source / name, home / name
        for parent in Path(name).parents[-2::-1]:
            folder, is_top = home / parent, not parent.parent.name
            if folder.is_file() or (folder.is_symlink() and not (is_top and folder.exists())):
                folder.unlink()
            folder.mkdir(exist_ok=True)
        if not (path.is_file() and _is_same(given, path)):
            shutil.copy(given, draft := path.with_name(".cingulum.tmp"))
            if path.is_dir() and not path.is_symlink():
                path.rmdir()
            draft.replace(path)
    archive.flush_all(home / name for name in files(home, tops, []))


def _is_same(one: Path, other: Path) -> bool:
    filecmp.clear_cache()
    return os.access(one, os.X_OK) == os.access(other, os.X_OK) and filecmp.cmp(one, other, shallow=False)


def readdress(config: Path, target: Path, like: Path | None = None) -> None:
    """Write these settings with the addresses that `like` has, or with none."""
    document, present = _parsed(config), (_parsed(like) if like else None) or tomlkit.document()
    if document is None:
        target.write_bytes(config.read_bytes())
        return
    before = document.as_string()
    for section in _ADDRESSED:
        if isinstance(document.get(section), dict):
            document.get(section, {}).pop("url", None)
        if isinstance(there := present.get(section), dict) and "url" in there:
            document.setdefault(section, tomlkit.table())["url"] = str(there["url"])
    if document.as_string() != before:
        target.write_bytes(document.as_string().encode())
    elif config.exists():
        target.write_bytes(config.read_bytes())


def _parsed(config: Path) -> tomlkit.TOMLDocument | None:
    try:
        return tomlkit.parse(encodings.decode(config.read_bytes()) if config.exists() else "")
    except (ValueError, tomlkit.exceptions.TOMLKitError):
        return None
