"""Reading and replacing another program's file, and the receipt that says how to put it back."""

import codecs
import hashlib
import json
import os
import stat
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

import platformdirs

from cingulum.errors import InvalidInput
from cingulum.hooks.connect.clients import Place

PRIVATE_FILE, PRIVATE_FOLDER = 0o600, 0o700
BACKUP_SUFFIX = ".before-cingulum"


@dataclass
class Receipt:
    """What was there before the first connect."""

    made_file: bool = False
    made_folders: list[str] = field(default_factory=list)
    # The whole text, if the file held nothing but blanks and comments.
    blank: str | None = None
    shells: dict[str, str | None] = field(default_factory=dict)


def read(path: Path) -> bytes | None:
    if path.exists() and not path.is_file():
        raise InvalidInput("it is not a file")
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InvalidInput(f"it cannot be read ({error.strerror})") from None


def decode(data: bytes | None) -> str:
    data = data or b""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data[:2]:
        raise InvalidInput("it is UTF-16, and should be saved as UTF-8")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InvalidInput(f"line {line} is not UTF-8, and the file should be saved as UTF-8") from None


def encode(text: str, like: bytes | None) -> bytes:
    try:
        return text.encode("utf-8-sig" if (like or b"").startswith(codecs.BOM_UTF8) else "utf-8")
    except UnicodeEncodeError:
        raise InvalidInput("the path of the brain or the program is not UTF-8, so it cannot go in") from None


def require_writable(path: Path) -> None:
    """Replacing a file would get round its being read-only, so that is checked by hand."""
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
        raise InvalidInput("it is read-only")


def replace(path: Path, data: bytes | None) -> None:
    """Write, or with None delete, the file behind any links, in one step. A new file is private."""
    target = path.resolve()
    if data is None:
        target.unlink(missing_ok=True)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        if target.exists():
            old = target.stat()
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def keep_private(path: Path, data: bytes) -> None:
    path.parent.mkdir(mode=PRIVATE_FOLDER, parents=True, exist_ok=True)
    if path.is_symlink():
        path.unlink()
    elif path.exists():
        path.chmod(PRIVATE_FILE)
    replace(path, data)


def missing_folders(path: Path) -> list[str]:
    return [str(folder) for folder in path.resolve().parents if not folder.exists()]


def remove_if_empty(folders: Iterable[str]) -> None:
    for folder in sorted(folders, key=len, reverse=True):
        with suppress(OSError):
            Path(folder).rmdir()


def backup_path(place: Place) -> Path:
    """These files hold other tools' keys, so a copy goes neither into the brain nor into a repository."""
    folder = place.path.parent.resolve()
    if place.project or any((each / ".git").exists() for each in (folder, *folder.parents)):
        return _state_path(place, BACKUP_SUFFIX)
    return place.path.with_name(place.path.name + BACKUP_SUFFIX)


def receipt_path(place: Place) -> Path:
    return _state_path(place, ".receipt")


def load_receipt(place: Place) -> Receipt | None:
    """Without one, our entries can still be removed; only the file itself then stays."""
    try:
        return Receipt(**json.loads(receipt_path(place).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def save_receipt(place: Place, receipt: Receipt) -> None:
    keep_private(receipt_path(place), json.dumps(asdict(receipt)).encode())


def _state_path(place: Place, suffix: str) -> Path:
    # Not "cingulum": on macOS and Windows that state folder is the default brain.
    folder = platformdirs.user_state_path("cingulum-connect", appauthor=False)
    digest = hashlib.sha256(os.fsencode(place.path.parent.resolve())).hexdigest()[:12]
    return folder / f"{place.client.name}-{digest}-{place.path.name}{suffix}"
