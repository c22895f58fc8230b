"""`brain.core`: what is always known. identity.md and core/*.md are the person's; no model can write them."""

import re
from collections.abc import Callable
from pathlib import Path

from cingulum.errors import InvalidInput, StorageError
from cingulum.files import encodings
from cingulum.files.folder import MAX_FILE_BYTES, is_skipped
from cingulum.intake import gate
from cingulum.intake.desk import Desk
from cingulum.intake.redaction import redact
from cingulum.records import Memory
from cingulum.store import core_texts, due

IDENTITY = "identity"
_NAME = re.compile(r"[a-z0-9]+([_-][a-z0-9]+)*")
NAME_CHARACTERS = 60
# All of them go into every prompt.
MOST_WRITTEN = 50


def file_of(name: str) -> str:
    return "identity.md" if name == IDENTITY else f"core/{name}.md"


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(gate.text(name, "the name")) or len(name) > NAME_CHARACTERS:
        raise InvalidInput(f"a document's name is up to {NAME_CHARACTERS} of a-z and 0-9, with - or _ between")
    return name


def cleaned(text: str, cleaner: gate.Gate) -> str:
    if len(gate.text(text, "the text").encode()) > MAX_FILE_BYTES:
        raise InvalidInput(f"the text is over the limit of {MAX_FILE_BYTES:,} bytes")
    return cleaner.clean(text, "the text").strip()


def put(desk: Desk, name: str, text: str, check: Callable[[str], object] = lambda _: None) -> None:
    """Into the record. `check` is given the text that is there, within the transaction, and raises to keep it."""
    with desk.writing(desk.operation("write core", deliberate=False)) as write:
        there = core_texts.every(write)
        check(there.get(name, ""))
        if text and len({name, *there}) > MOST_WRITTEN:
            raise InvalidInput(f"there can be {MOST_WRITTEN} core documents; remove one first")
        core_texts.put(write, name, text)


def files_in(folder: Path) -> list[Path]:
    return [path for path in sorted((folder / "core").glob("*.[mM][dD]")) if not is_skipped(path.name)]


def read(path: Path) -> str:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InvalidInput(f"is over the limit of {MAX_FILE_BYTES:,} bytes")
    return redact(encodings.decode(path.read_bytes())).text.strip()


class Core:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._cache: dict[Path, tuple[tuple[int, int], str]] = {}

    def identity(self) -> str:
        """identity.md, or "" if there is none."""
        return self._read(self._desk.folder / "identity.md") or core_texts.every(self._desk.store).get(IDENTITY, "")

    def documents(self) -> dict[str, str]:
        """Each of core/*.md that holds anything, by its name without the suffix."""
        files = {path.stem: text for path in files_in(self._desk.folder) if (text := self._read(path))}
        written = sorted(core_texts.every(self._desk.store).items())
        return {name: text for name, text in written if name != IDENTITY} | files

    def write(self, name: str, text: str) -> None:
        """Keep "identity", or a document of another name, in the record, where every server sees it. "" removes it.

        Whoever calls this speaks for the person. It cannot be undone, and a file of the same name takes precedence.
        """
        file, text = file_of(checked_name(name)), cleaned(text, gate.Gate())
        if text and self._read(self._desk.folder / file):
            raise InvalidInput(f"{file} in the brain's folder takes precedence; edit that file, or delete it first")
        put(self._desk, name, text)

    def pinned(self) -> list[Memory]:
        """The pinned memories that this scope sees."""
        return due.pinned(self._desk.store)

    def text(self) -> str:
        """All three, for a prompt."""
        pinned = "\n".join(f"- [solid, {each.at:%Y-%m-%d}] {each.text}".replace("\n", "\n  ") for each in self.pinned())
        return "\n\n".join(filter(None, [self.identity(), *self.documents().values(), pinned]))

    def _read(self, path: Path) -> str:
        """A file that is there and cannot be read is an error, since a prompt without it would look whole."""
        try:
            if not path.is_file():
                self._cache.pop(path, None)
                return ""
            status = path.stat()
            stamp = status.st_mtime_ns, status.st_size
            if (cached := self._cache.get(path)) is None or cached[0] != stamp:
                cached = self._cache[path] = stamp, read(path)
            return cached[1]
        except FileNotFoundError:
            return ""
        except OSError as error:
            raise StorageError(f"cannot read {path}: {error.strerror}") from error
        except InvalidInput as error:
            raise InvalidInput(f"{path} {error}") from None
