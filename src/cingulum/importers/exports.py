"""What an import must know of the folder of Cingulum's own export."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePath

from cingulum.errors import InvalidInput, StorageError
from cingulum.files import core, export_folder
from cingulum.files.export import EXPORT_FORMAT, RECORD, SHELF, SHELF_MARK, write_core
from cingulum.files.folder import MAX_FILE_BYTES
from cingulum.importers.entries import Entry, unreadable
from cingulum.importers.items import Document, Item
from cingulum.importers.reading import Reading
from cingulum.importers.values import as_dict
from cingulum.intake import gate
from cingulum.intake.desk import Desk

_HEADER_BYTES = 1000


def refuse_unfinished(path: Path, found: Sequence[Entry]) -> None:
    """`path` may hold the export, as a folder or a zip, or be a part of it."""
    marks = [each.path for each in found if each.path.name == export_folder.UNFINISHED]
    marks += filter(os.path.exists, (above / export_folder.UNFINISHED for above in path.parents))
    if marks:
        raise export_folder.refusal(marks[0].parent)


def refuse_newer(found: Sequence[Entry], failures: tuple[type[Exception], ...]) -> None:
    """Before anything is written. A file that cannot be read is reported in its turn."""
    for entry in (each for each in found if each.path.name in (SHELF, RECORD)):
        header = {}
        with suppress(ValueError, RecursionError, *failures), entry.open() as file:
            header = dict(as_dict(json.loads(file.readline(_HEADER_BYTES))))
        number = header.get("format") if header.get(SHELF_MARK) == "export" else None
        if isinstance(number, int) and number > EXPORT_FORMAT:
            raise InvalidInput(
                f"{entry.path} is in export format {number}, and this version reads up to {EXPORT_FORMAT}; "
                "upgrade Cingulum"
            )


def lacking(found: Sequence[Entry]) -> list[Entry]:
    """A stand-in for each shelf.jsonl that is gone. record.jsonl may be left out on purpose."""
    paths = {each.path for each in found}
    roots = [path.parent for path in paths if path.name == RECORD and path.parent / "memories/INDEX.md" in paths]
    cause = "is missing from the export, and with it the conversations, goals and reminders"
    return [unreadable(root / SHELF, cause) for root in sorted(roots) if root / SHELF not in paths]


def in_order(found: Sequence[Entry]) -> list[Entry]:
    """record.jsonl speaks of memories, sessions and skills, so they come first."""
    return sorted(found, key=lambda each: each.path.name == RECORD)


def core_files(found: Sequence[Entry]) -> set[PurePath]:
    """An export's identity and core knowledge are no notes."""
    roots = {each.path.parent for each in found if each.path.name == SHELF}
    places = {root / name for root in roots for name in ("identity.md", "core")}
    return {each.path for each in found if not places.isdisjoint((each.path, each.path.parent))}


def document(reading: Reading) -> Iterator[Item]:
    with reading.text() as text:
        yield Document(reading.entry.path.stem, text.read(MAX_FILE_BYTES + 1))


def put_in_place(desk: Desk, given: Document) -> str:
    """As a file where the person can reach one, else in the record. One that is there stays. Gives a hint."""
    known, text = core.Core(desk), core.cleaned(given.text, gate.Gate())
    name, file = given.name, core.file_of(given.name)
    if gate.name(name, "a document's name") != name or name.startswith(".") or {"/", "\\", ":"} & set(name):
        raise InvalidInput("a core document's name must be a plain file name")
    if there := known.identity() if name == core.IDENTITY else known.documents().get(name):
        return "" if there == text else f"The brain keeps its own {file}; the export's differs."
    if desk.served or not desk.store.database.is_sqlite:
        core.put(desk, core.checked_name(name), text)
    else:
        try:
            write_core(desk.folder, {file: text})
        except OSError as error:
            raise StorageError(f"cannot write {desk.folder / file}: {error.strerror or error}") from error
    return f"Put {file} in place, which `undo` does not take back." if text else ""
