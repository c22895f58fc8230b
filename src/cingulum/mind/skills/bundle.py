"""A skill's files, held in memory: found in a folder or a zip, screened, redacted, and known by one digest."""

import hashlib
import os
import re
import stat
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cingulum.errors import InvalidInput
from cingulum.files import archives, encodings
from cingulum.intake.redaction import redact
from cingulum.intake.screening import gives_orders, screen
from cingulum.mind.skills import document

MAIN = "SKILL.md"
# In a brain's export, this file of each skill holds its id.
ID_FILE = ".cingulum-id"
MOST_FILES, MOST_BYTES = 500, 20_000_000
# Screening takes some seconds for each megabyte.
MOST_TEXT_BYTES = 3_000_000
# Hermes files its skills by category, and a plug-in lies some levels deeper.
DEEPEST = 8
VERSION_CHARACTERS = 32
# These cannot be read as text, and neither can they be run. Only the words in them are screened.
_ASSETS = frozenset({".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".ttf", ".otf", ".woff", ".woff2"})
_WORDS = re.compile(rb"[ -~]{20,}")
_CLUTTER = re.compile(
    r"\.git|\.venv|__pycache__|__MACOSX|node_modules|\.DS_Store|Thumbs\.db|desktop\.ini|\.cingulum-id"
    r"|\._.*|.*\.sw[a-p]|.*~|\.#.*|#.*#|\.env"
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, UnicodeError)


class File(NamedTuple):
    data: bytes
    executable: bool = False


Files = Mapping[str, File]


class Bundle(NamedTuple):
    """Files that have passed, with the kinds of the secrets that were taken out of them."""

    files: Files
    document: document.Document
    redacted: Sequence[str] = ()

    def named(self, name: str) -> "Bundle":
        """A SKILL.md that is valid under this name stays as it was written."""
        if self.document.is_valid and self.document.fields.get("name") == name:
            return self
        text = document.written(name, self.document)
        return Bundle({**self.files, MAIN: File(text.encode())}, document.read(text), self.redacted)


class Candidate(NamedTuple):
    """A skill outside the brain. `place` says where, and `id` is its id if a brain exported it."""

    place: str
    folder_name: str
    read: Callable[[], Files]
    id: str = ""


def version(files: Files) -> str:
    whole = hashlib.sha256()
    for path, file in sorted(files.items()):
        whole.update(f"{path}\0{file.executable}\0{len(file.data)}\0".encode() + file.data)
    return whole.hexdigest()[:VERSION_CHARACTERS]


def listing(folder: Path) -> list[Path]:
    """Its files and links, and at most one more than a skill may have."""
    found: list[Path] = []
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(each for each in folders if not _CLUTTER.fullmatch(each))
        links = [each for each in folders if Path(root, each).is_symlink()]
        found += [Path(root, each) for each in sorted([*names, *links]) if not _CLUTTER.fullmatch(each)]
        if len(found) > MOST_FILES:
            break
    return found[: MOST_FILES + 1]


def read_folder(folder: Path) -> Files:
    try:
        paths = {path.relative_to(folder).as_posix(): path for path in listing(folder)}
        for name, path in paths.items():
            if not Path(os.path.realpath(path)).is_relative_to(folder.resolve()):
                raise InvalidInput(f"{name} is a link that leads out of the skill")
            if not path.is_file():
                raise InvalidInput(f"{name} is not a regular file")
        _bound([path.stat().st_size for path in paths.values()])
        return {name: File(path.read_bytes(), bool(path.stat().st_mode & stat.S_IXUSR)) for name, path in paths.items()}
    except OSError as error:
        raise InvalidInput(f"it cannot be read: {error.strerror or error}") from error


def write_folder(folder: Path, files: Files) -> None:
    for name, file in files.items():
        if (inner := Path(name)).anchor or ".." in inner.parts:
            raise InvalidInput(f"the file {name[:80]!r} would lie outside its skill")
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_bytes(file.data)
        if file.executable:
            path.chmod(path.stat().st_mode | stat.S_IXUSR)


def find(path: Path) -> list[Candidate]:
    """The skills at or under a path: a folder, a SKILL.md, or a zip."""
    try:
        if path.is_dir():
            return list(_in_folders(path, set(), 0))
        if not path.is_file():
            raise InvalidInput(f"{path} does not exist")
        if _is_main(path.name):
            return list(_in_folders(path.parent, set(), 0))
        if zipfile.is_zipfile(path):
            return list(_in_zip(path))
    except (OSError, *_DAMAGE) as error:
        raise InvalidInput(f"{path} cannot be read: {getattr(error, 'strerror', None) or 'it is damaged'}") from error
    raise InvalidInput(f"{path} is not a folder, a SKILL.md or a zip")


def passed(given: Files) -> Bundle:
    """Raises InvalidInput, with the file and the reason, for a skill that may not be stored."""
    files, redacted, text_bytes = dict[str, File](), list[str](), 0
    for name, file in given.items():
        if not name.isprintable() or "\\" in name or redact(name).kinds or screen(name):
            raise InvalidInput("one of its files has a name that cannot be kept")
        if PurePosixPath(name).suffix.lower() in _ASSETS:
            text = b"\n".join(_WORDS.findall(file.data)).decode()
        else:
            text = _decoded(name, file.data)
        if (text_bytes := text_bytes + len(text)) > MOST_TEXT_BYTES:
            raise InvalidInput(f"it holds more than {MOST_TEXT_BYTES // 10**6} MB of text")
        _screen(name, text)
        clean, kinds = redact(text)
        redacted += kinds
        if PurePosixPath(name).suffix.lower() not in _ASSETS:
            files[MAIN if _is_main(name) else name] = File(clean.encode(), file.executable and not _is_main(name))
        elif kinds:
            raise InvalidInput(f"{name} holds a secret, and is not text from which it could be taken out")
        else:
            files[name] = File(file.data)
    if MAIN not in files:
        raise InvalidInput("it has no SKILL.md")
    read = document.read(files[MAIN].data.decode())
    # YAML's escapes can spell what the file's own text does not.
    unescaped = "\n".join([*read.fields.values(), *read.metadata.keys(), *read.metadata.values()])
    _screen(MAIN, unescaped)
    # These two are shown to a model that has not asked for the skill.
    if gives_orders(read.fields["description"]) or gives_orders(read.fields.get("name", "").replace("-", " ")):
        raise InvalidInput("its name or description gives the assistant orders; say only what it does, and when")
    if any(redact(each).text != each for each in (*read.fields.values(), *read.metadata.values())):
        raise InvalidInput("SKILL.md holds a secret in its front matter")
    return Bundle(files, read, redacted)


def _screen(name: str, text: str) -> None:
    if reasons := screen(text):
        raise InvalidInput(f"{name} {' and '.join(reasons)}")


def _decoded(name: str, data: bytes) -> str:
    try:
        return encodings.decode(data)
    except encodings.Binary:
        raise InvalidInput(f"{name} is a binary file, which cannot be screened") from None
    except InvalidInput as error:
        raise InvalidInput(f"{name} {error}") from None


def _is_main(name: str) -> bool:
    return name.lower() == MAIN.lower()


def _bound(sizes: Sequence[int]) -> None:
    if len(sizes) > MOST_FILES or sum(sizes) > MOST_BYTES:
        raise InvalidInput(f"it is too large: a skill can have {MOST_FILES} files and {MOST_BYTES // 10**6} MB")


def _in_folders(folder: Path, visited: set[Path], depth: int) -> Iterator[Candidate]:
    if depth > DEEPEST or folder.resolve() in visited or (depth and not os.access(folder, os.R_OK | os.X_OK)):
        return
    visited.add(folder.resolve())
    inside = sorted(folder.iterdir())
    if any(_is_main(each.name) for each in inside):
        id = (folder / ID_FILE).read_text("utf-8", "replace").strip() if (folder / ID_FILE).is_file() else ""
        yield Candidate(str(folder), folder.resolve().name, partial(read_folder, folder), id)
        return
    for each in inside:
        # Hidden folders hold archives and caches, but for those in which agents keep their skills.
        is_hidden = each.name.startswith(".") and not (each / "skills").is_dir()
        if each.is_dir() and not is_hidden and not _CLUTTER.fullmatch(each.name):
            yield from _in_folders(each, visited, depth + 1)


def _in_zip(path: Path) -> Iterator[Candidate]:
    try:
        members = {PurePosixPath(each.filename.replace("\\", "/")): each for each in archives.members(path)}
    except InvalidInput as error:
        raise InvalidInput(f"{path} {error}") from None
    kept = {
        name: each
        for name, each in members.items()
        if name.parts and not each.is_dir() and not any(map(_CLUTTER.fullmatch, name.parts))
    }
    roots = {name.parent for name in kept if _is_main(name.name)}
    owned = defaultdict[PurePosixPath, dict[PurePosixPath, zipfile.ZipInfo]](dict)
    for name, each in kept.items():
        if root := next((above for above in reversed(name.parents) if above in roots), None):
            owned[root][name.relative_to(root)] = each
    # Listing a zip is slow, so it stays open for as long as its candidates live.
    archive = zipfile.ZipFile(path)
    for root, own in sorted(owned.items()):
        mark = members.get(root / ID_FILE)
        id = archives.read(archive, mark).decode(errors="replace").strip() if mark and mark.file_size < 100 else ""
        yield Candidate(str(path / str(root).lstrip("/")), root.name or path.stem, partial(_unzip, archive, own), id)


def _unzip(archive: zipfile.ZipFile, members: Mapping[PurePosixPath, zipfile.ZipInfo]) -> Files:
    _bound([each.file_size for each in members.values()])
    for name, each in members.items():
        if ".." in name.parts or ":" in name.parts[0] or stat.S_ISLNK(each.external_attr >> 16):
            raise InvalidInput(f"{name} leads out of the skill")
        if not members.keys().isdisjoint(name.parents):
            raise InvalidInput(f"{name} lies under a file")
    try:
        return {
            str(name): File(archives.read(archive, each), bool(each.external_attr >> 16 & stat.S_IXUSR))
            for name, each in members.items()
        }
    except (OSError, *_DAMAGE) as error:
        raise InvalidInput("its zip is damaged or locked") from error
