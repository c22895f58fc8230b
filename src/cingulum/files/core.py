"""`brain.core`: what is always known. identity.md and core/*.md are the person's; the brain only reads them."""

from pathlib import Path

from cingulum.errors import InvalidInput, StorageError
from cingulum.files import encodings
from cingulum.files.folder import MAX_FILE_BYTES, is_skipped
from cingulum.intake.desk import Desk
from cingulum.intake.redaction import redact
from cingulum.records import Memory
from cingulum.store import due


class Core:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._cache: dict[Path, tuple[tuple[int, int], str]] = {}

    def identity(self) -> str:
        """identity.md, or "" if there is none."""
        return self._read(self._desk.folder / "identity.md")

    def documents(self) -> dict[str, str]:
        """Each of core/*.md that holds anything, by its name without the suffix."""
        paths = sorted((self._desk.folder / "core").glob("*.[mM][dD]"))
        return {path.stem: text for path in paths if not is_skipped(path.name) and (text := self._read(path))}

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
                if status.st_size > MAX_FILE_BYTES:
                    raise InvalidInput(f"is over the limit of {MAX_FILE_BYTES:,} bytes")
                cached = self._cache[path] = stamp, redact(encodings.decode(path.read_bytes())).text.strip()
            return cached[1]
        except FileNotFoundError:
            return ""
        except OSError as error:
            raise StorageError(f"cannot read {path}: {error.strerror}") from error
        except InvalidInput as error:
            raise InvalidInput(f"{path} {error}") from None
