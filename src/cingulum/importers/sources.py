"""Finds what can be imported from a file, a folder or a zip."""

import os
import sqlite3
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import zstandard

from cingulum.errors import InvalidInput
from cingulum.files import archives
from cingulum.importers import entries, exports, selection
from cingulum.importers.decoding import expanded_sizes
from cingulum.importers.detect import read_items
from cingulum.importers.entries import Entry
from cingulum.importers.items import Item
from cingulum.importers.limits import EXPANDS_TOO_FAR, MAX_EXPANSION, BadFile, Unrecognised, expands_too_far
from cingulum.importers.reading import Reading
from cingulum.importers.times import Clock
from cingulum.records import DateOrder, Problem
from cingulum.store.archive import MANIFEST as BACKUP_MANIFEST

_DAMAGE = (zipfile.BadZipFile, zlib.error, zstandard.ZstdError, EOFError, NotImplementedError, sqlite3.Error)
_READ_FAILURES = (BadFile, OSError, UnicodeError, *_DAMAGE)
_SKILL_FILE = "skill.md"

OpenZip = Callable[[Path], zipfile.ZipFile]
Reader = Callable[[Reading], Iterator[Item]]


class Source:
    """One file to import. `stamp` changes when its content does, and `bytes_read` and `encoding` follow `read`."""

    def __init__(self, entry: Entry, *, dates: DateOrder | None, named: bool, reader: Reader = read_items) -> None:
        self._reader = reader
        self.name = str(entry.path).encode(errors="replace").decode()
        self.size = entry.size
        # Rows that were refused as ambiguous must be read again once the order is given.
        self.stamp = f"{entry.stamp}:{dates}" if dates else entry.stamp
        self.bytes_read = 0
        self.encoding = ""
        self.open = entry.open
        self._entry, self._dates, self._named = entry, dates, named

    def read(self) -> Iterator[Item]:
        """Everything in the file, in order. What cannot be read comes as a Problem."""
        self.bytes_read = 0
        clock = Clock(self._dates, survey=self._survey_dates)
        try:
            _refuse_endless(self._entry)
            yield from self._reader(Reading(self._entry, self.name, clock, self._named, self._advance, self._decoded))
        except Unrecognised as error:
            if self._named or not selection.is_side_file(self._entry.path):
                yield Problem(self.name, None, str(error))
        except _READ_FAILURES as error:
            yield Problem(self.name, None, _cause(error))
        self.bytes_read = self.size

    def _advance(self, position: int) -> None:
        self.bytes_read = max(self.bytes_read, min(position, self.size))

    def _decoded(self, encoding: str) -> None:
        self.encoding = encoding

    def _survey_dates(self) -> set[DateOrder]:
        """Read the file once more, only to learn in which order its other dates are written."""
        clock = Clock("day-first")
        for _ in read_items(Reading(self._entry, self.name, clock)):
            pass
        return clock.orders_seen


def scan(path: Path, *, dates: DateOrder | None = None, skills: list[Path] | None = None) -> list[Source]:
    """List the files to import, in a stable order. Nothing is unpacked to disk.

    A skill is no note: the folders and zips that hold one are added to `skills`.
    """
    skills = [] if skills is None else skills
    path = Path(os.path.abspath(path))  # noqa: PTH100 (resolve would also follow links, and lose the name given)
    # Listing a zip is slow, so the one being read stays open for as long as its sources live.
    open_zip: OpenZip = lru_cache(maxsize=1)(lambda archive: zipfile.ZipFile(archive))
    named = False
    try:
        found: list[Entry] = []
        if _is_skill(path):
            skills.append(path)
        elif path.is_dir():
            found = list(_walk(path, open_zip, skills))
        elif not path.exists():
            raise InvalidInput(f"{path} does not exist")
        elif not path.is_file():
            raise InvalidInput(f"{path} is not a regular file or a folder")
        elif _is_zip(path):
            found = _members(path, open_zip, skills)
        else:
            found, named = [entries.on_disk(path)], True
    except _READ_FAILURES as error:
        raise InvalidInput(f"{path}: {_cause(error)}") from error
    exports.refuse_unfinished(path, found)
    exports.refuse_newer(found, _READ_FAILURES)
    if not (found or skills):
        hint = "; save the spreadsheet as CSV" if path.suffix.lower() in (".xlsx", ".ods") else ""
        raise InvalidInput(f"{path} holds nothing to import: no JSON, JSON Lines, CSV, Markdown or text file{hint}")
    found += exports.lacking(found)
    core = exports.core_files(found)
    return [
        Source(entry, dates=dates, named=named, reader=exports.document if entry.path in core else read_items)
        for entry in exports.in_order(found)
    ]


def guesses(sources: Sequence[Source]) -> list[str]:
    """A hint, if any of those that were read is in a code page, which no file names."""
    if not (guessed := [each for each in sources if each.encoding and not each.encoding.startswith("utf")]):
        return []
    first, more = guessed[0], f", and so for {len(guessed) - 1:,} more" if guessed[1:] else ""
    return [
        f"The encoding of {first.name} was guessed to be {first.encoding}{more}. "
        "If letters look wrong, undo the import, save as UTF-8, and import again."
    ]


def _refuse_endless(entry: Entry) -> None:
    """Expanding is far quicker than parsing, so it is tried first. Damage is reported when the reader reaches it."""
    with entry.open() as file, suppress(OSError, *_DAMAGE):
        for size in expanded_sizes(file):
            # What is compressed twice has no allowance, or each of a zip's many members would claim it.
            if expands_too_far(entry.size, size) if entry.packed is None else size > entry.packed * MAX_EXPANSION:
                raise BadFile(EXPANDS_TOO_FAR)


def _is_skill(path: Path) -> bool:
    return any(
        each.name.lower() == _SKILL_FILE and each.is_file() for each in (path.iterdir() if path.is_dir() else [path])
    )


def _walk(root: Path, open_zip: OpenZip, skills: list[Path]) -> Iterator[Entry]:
    visited = {root.resolve()}
    waiting = sorted(root.iterdir(), reverse=True)
    while waiting:
        path = waiting.pop()
        try:
            if path.is_dir():
                if selection.wants_folder(path) and path.resolve() not in visited:
                    visited.add(path.resolve())
                    if _is_skill(path):
                        skills.append(path)
                    else:
                        waiting += sorted(path.iterdir(), reverse=True)
            elif selection.wants_file(path) and path.is_file():
                yield from (
                    _members(path, open_zip, skills) if path.suffix.lower() == ".zip" else [entries.on_disk(path)]
                )
        except _READ_FAILURES as error:
            yield entries.unreadable(path, _cause(error))


def _is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in (b"PK\3\4", b"PK\5\6") or path.suffix.lower() == ".zip"


def _members(archive: Path, open_zip: OpenZip, skills: list[Path]) -> list[Entry]:
    try:
        listed = archives.members(archive)
    except InvalidInput as error:
        raise BadFile(str(error)) from None
    if any(member.filename == BACKUP_MANIFEST for member in listed):
        raise BadFile("is a backup, which `cingulum restore` brings back")
    if any(".." in entries.member_path(member).parts for member in listed):
        raise BadFile("holds a file that leads out of its folder")
    wanted = [member for member in listed if _wants_member(member)]
    if roots := {path.parent for path in map(entries.member_path, wanted) if path.name.lower() == _SKILL_FILE}:
        skills.append(archive)
        wanted = [member for member in wanted if roots.isdisjoint(entries.member_path(member).parents)]
    # A single member that expands too far is refused when it is read. This catches many that do so together.
    modest = (member for member in wanted if not expands_too_far(member.compress_size, member.file_size))
    if expands_too_far(archive.stat().st_size, sum(member.file_size for member in modest)):
        raise BadFile(EXPANDS_TOO_FAR)
    return [entries.in_zip(archive, member, open_zip) for member in sorted(wanted, key=entries.member_path)]


def _wants_member(member: zipfile.ZipInfo) -> bool:
    path = entries.member_path(member)
    return selection.wants_file(path) and all(map(selection.wants_folder, path.parents)) and not member.is_dir()


def _cause(error: BaseException) -> str:
    if isinstance(error, BadFile):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read: {error.strerror}"
    if isinstance(error, sqlite3.Error):
        return f"the database cannot be read ({getattr(error, 'sqlite_errorname', 'damaged')})"
    return "is damaged or cut short, or is not the kind of archive that it seems to be"
