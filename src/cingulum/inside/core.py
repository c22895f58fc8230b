"""Editing the identity and core knowledge: in their files on a person's own machine, and in the record on a server."""

import re
import threading
import unicodedata
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cingulum.attention.reach import Reach
from cingulum.cognition.scopes import EVERY
from cingulum.errors import Forbidden, InvalidInput, StorageError
from cingulum.files import core, encodings
from cingulum.files.folder import Changed, Folder
from cingulum.intake.gate import Gate
from cingulum.recall.pack import tokens
from cingulum.records import Memory
from cingulum.store import core_texts, due
from cingulum.store.rows import digest

IDENTITY_FILE = core.file_of(core.IDENTITY)


class Stale(InvalidInput):
    def __init__(self) -> None:
        super().__init__("this was changed elsewhere after you opened it")


@dataclass(frozen=True, slots=True)
class Document:
    """`file` is its path in the brain's folder, even if it is in the record. `locked` says why it cannot be edited."""

    file: str
    text: str = ""
    locked: str = ""

    @property
    def name(self) -> str:
        return Path(self.file).stem

    @property
    def stamp(self) -> str:
        return stamp_of(self.text)

    @property
    def tokens(self) -> int:
        return tokens(self.text)


def stamp_of(text: str) -> str:
    return digest(encodings.unix_lines(text).strip())


def file_for(title: str) -> str:
    """Of a new document: "Café notes" is core/cafe-notes.md."""
    bare = "".join(each for each in unicodedata.normalize("NFKD", title.lower()) if not unicodedata.combining(each))
    name = "-".join(re.findall(r"[a-z0-9]+", bare.removesuffix(".md")))
    if not name or len(name) > core.NAME_CHARACTERS:
        raise InvalidInput(f"give it a name of up to {core.NAME_CHARACTERS} Latin letters or digits")
    if name == core.IDENTITY:
        raise InvalidInput("that name is taken by the identity; choose another")
    return core.file_of(name)


class Documents:
    def __init__(self, reach: Reach) -> None:
        self._desk = reach.desk
        self._saving = threading.Lock()

    def all(self) -> dict[str, Document]:
        """By file, and the identity first, even if it is empty."""
        desk, written = self._desk, core_texts.every(self._desk.store)
        found = {IDENTITY_FILE: Document(IDENTITY_FILE)}
        found |= {core.file_of(name): Document(core.file_of(name), text) for name, text in sorted(written.items())}
        for path in [desk.folder / IDENTITY_FILE, *core.files_in(desk.folder)]:
            document = self._read(path)
            if document.text or document.locked:
                if document.name != core.IDENTITY:
                    found.pop(core.file_of(document.name), None)  # Also if its suffix is in capitals.
                found[document.file] = document
        return found

    def pinned(self) -> list[Memory]:
        return due.pinned(self._desk.store.seen_from(EVERY))

    def save(self, file: str, text: str, over: str) -> list[str]:
        """Raises Stale unless what is there has the stamp `over`. "" removes it. Gives the kinds of secret left out."""
        cleaner = Gate()
        text = core.cleaned(encodings.unix_lines(text), cleaner)
        with self._saving:
            there = self.all()
            document = there.get(file) or Document(file)
            if file not in there:
                if file != core.file_of(core.checked_name(document.name)):
                    raise InvalidInput("that is no core document")
                if text and len(there) >= core.MOST_WRITTEN:
                    raise InvalidInput(f"there can be {core.MOST_WRITTEN} core documents; remove one first")
            if document.locked:
                raise Forbidden(document.locked)
            if document.text == text:
                return cleaner.redacted
            _require(over, document.text)
            if self._desk.served:
                core.put(self._desk, document.name, text, partial(_require, over))
            else:
                self._write(document, text)
        return cleaner.redacted

    def _read(self, path: Path) -> Document:
        file = path.relative_to(self._desk.folder).as_posix()
        try:
            text = core.read(path) if path.is_file() else ""
        except OSError as error:
            return Document(file, locked=f"its file cannot be read: {error.strerror}")
        except InvalidInput as error:
            return Document(file, locked=f"its file {error}")
        is_the_servers = text and self._desk.served
        return Document(file, text, "it is a file on the server, and is edited there" if is_the_servers else "")

    def _write(self, document: Document, text: str) -> None:
        desk, path = self._desk, self._desk.folder / document.file
        try:
            if text:
                target = path.resolve()  # A link, as into someone's dotfiles, stays a link.
                folder = Folder(target.parent)
                stamp = folder.stamp(target.name)
                if (now := self._read(path).text) and now != document.text:
                    raise Stale
                folder.write(
                    target.name, encodings.encode_like(f"{text}\n", target.read_bytes() if stamp else b""), stamp
                )
            else:
                path.unlink(missing_ok=True)
        except Changed:
            raise Stale from None
        except OSError as error:
            raise StorageError(f"cannot write {path}: {error.strerror}") from error
        # A copy in the record would come back once the file is gone. Other machines may still read a shared one.
        is_spare = not text or desk.store.database.is_sqlite
        is_its_file = core.file_of(document.name).lower() == document.file.lower()
        if is_spare and is_its_file and document.name in core_texts.every(desk.store):
            core.put(desk, document.name, "")


def _require(stamp: str, text: str) -> None:
    if stamp_of(text) != stamp:
        raise Stale
