"""All that is held on an owner as a brain folder, and the way back."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from cingulum.brain import Brain
from cingulum.errors import InvalidInput, NotFound
from cingulum.files import encodings, export_folder, markdown
from cingulum.files.context import Synced
from cingulum.files.core import file_of
from cingulum.files.export import write_core
from cingulum.files.folder import is_note
from cingulum.mind.skills.catalogue import Catalogue
from cingulum.settings import FilesSettings, Settings
from cingulum.store import core_texts, formats, mirror, tenancy
from cingulum.store.database import Database
from cingulum.store.store import LOCAL_OWNER, Store
from cingulum.tenants import custody, leftovers, locks
from cingulum.tenants.homes import RECORD, make
from cingulum.tenants.tenants import Tenants

# Whose export it is, and a digest of each file, by which an import tells what was edited. It is written last.
MANIFEST = "export.json"
# What an owner has besides the record. The index and the Markdown are made anew from that.
WRITTEN = ("identity.md", "core", "skills")
SNAPSHOTS, ARCHIVE, SIDE_FILES = "skills/.snapshots/", "logs", ("working.db", "logs.db")
ACTOR = "import"


@dataclass(frozen=True, slots=True, kw_only=True)
class Carried:
    """`rows` is 0 if only edits were taken back. `files` counts the identity's, the core's and the skills'."""

    rows: int = 0
    files: int = 0
    added: int = 0
    edited: int = 0
    forgotten: int = 0
    problems: list[str] = field(default_factory=list)


def export(tenants: Tenants, owner: str, place: Path) -> Carried:
    """Into a new or empty folder. The owner may be in use meanwhile."""
    home = tenants.homes.folder(owner)
    export_folder.require_empty(place)
    if place.resolve().is_relative_to(tenants.folder.resolve()):
        raise InvalidInput(f"{place} is inside the server's folder, where it could pass for an owner or outlive one")
    with ExitStack() as until_whole:
        with tenants.visiting(owner) as brain:
            brain._reach().part(Catalogue).keeping.refresh()  # Another server may have been given a skill.
            make(place)
            until_whole.enter_context(export_folder.filling(place))
            with custody.new_record(place, LOCAL_OWNER) as target:
                rows = tenancy.copy(brain._current().store, target, anew=True)
                files = _copy(home, place, (*WRITTEN, ARCHIVE))
                for name in filter(lambda name: (home / name).exists(), SIDE_FILES):
                    tenancy.copy_side_file(home / name, place / name, owner, mirror.TABLES)
                custody.switch_to(target, place)
        with _as_a_brain(tenants, place, files=True) as brain:
            problems = brain.files.sync().problems
            for name, text in core_texts.every(brain._desk.store).items():
                write_core(place, {file_of(name): text})
                brain.core.write(name, "")
        (place / MANIFEST).write_text(json.dumps({"owner": owner, **_digests(place)}, indent=1), "utf-8")
    return Carried(rows=rows, files=files, problems=problems)


def take_in(tenants: Tenants, owner: str, place: Path) -> Carried:
    """A brain folder becomes an owner who holds nothing. One who holds something gets the edits to their export."""
    homes, home = tenants.homes, tenants.homes.folder(owner)
    if (place / export_folder.UNFINISHED).exists():
        raise export_folder.refusal(place)
    if not (place / RECORD).is_file():
        raise InvalidInput(f"{place} is not a brain folder; `cingulum import` reads other files")
    if place.resolve().is_relative_to(tenants.folder.resolve()):
        raise InvalidInput(f"{place} is the server's own; export the owner first")
    # The folder has been in other hands, and a link could lead to another owner's files.
    if link := next((path for path in place.rglob("*") if path.is_symlink()), None):
        raise InvalidInput(f"{link} is a link, so nothing was imported; put a copy in its place")
    leftovers.clear(homes, owner)
    if _holds_anything(tenants, owner):
        return _take_edits(tenants, owner, place)
    custody.hosted(owner, "replaced")
    has_files = (place / "memories").is_dir()
    with _as_a_brain(tenants, place, files=has_files) as brain, locks.alone(homes, owner, custody.PATIENCE_SECONDS):
        synced = brain.files.at_open.then(brain.files.sync()) if has_files else Synced()
        if _holds_anything(tenants, owner):
            raise InvalidInput(f"{owner} has been written to just now, so nothing was imported")
        files = _copy(place, home, WRITTEN)
        if (homes.storage(owner) or homes.for_new_owners) == "shared":
            rows = tenancy.copy(brain._desk.store, Store(homes.shared, owner), anew=True)
        else:
            with custody.new_record(home, owner) as target:
                rows = tenancy.copy(brain._desk.store, target, anew=True)
                custody.switch_to(target, home)
    return replace(_carried(synced), rows=rows, files=files)


def _take_edits(tenants: Tenants, owner: str, place: Path) -> Carried:
    """The edited files meet the owner's record as files meet any brain, so what was written since is kept."""
    (memories, written), now = _manifest(place, owner), _digests(place)
    if not (place / "memories").is_dir():
        raise InvalidInput(f"{place} has no memories folder, so nothing was imported")
    with tenants.visiting(owner) as live, live._acting(ACTOR, ""), TemporaryDirectory(dir=live.path) as scratch:
        edited = [path for path, id, digest in _notes(place) if memories.get(id or "") != digest]
        _copy(place, Path(scratch), tuple(edited))
        synced, chosen = Synced(), Settings(lifecycle=live.settings.lifecycle, off=live.settings.off)
        if edited:
            with Brain(Path(scratch), live._desk.store, chosen, None, ACTOR, live.clock, served=True) as brain:
                synced = brain.files.at_open.then(brain.files.sync())
        for id in memories.keys() - now["memories"].keys():
            try:
                synced.forgotten += [id] if live.forget(id) else []
            except NotFound:  # It has been erased since.
                continue
        changed = {name for name in written | now["written"] if written.get(name) != now["written"].get(name)}
        return replace(_carried(synced), files=_take_files(live, place, changed))


def _take_files(live: Brain, place: Path, changed: set[str]) -> int:
    """The identity's, the core's and the skills'. What the record held goes back there, for every server to see."""
    recorded = {file_of(name): name for name in core_texts.every(live._desk.store)}
    ours, theirs = dict(_files(live.path, WRITTEN)), dict(_files(place, WRITTEN))
    for name in changed:
        if name in recorded and name not in ours:
            live.core.write(recorded[name], encodings.decode(theirs[name].read_bytes()) if name in theirs else "")
        elif name in theirs:
            _copy(place, live.path, (name,))
        elif name in ours:
            ours[name].unlink()
    return len(changed)


def _carried(synced: Synced) -> Carried:
    edited = len({*synced.edited, *synced.revived})
    return Carried(added=len(synced.added), edited=edited, forgotten=len(synced.forgotten), problems=synced.problems)


def _holds_anything(tenants: Tenants, owner: str) -> bool:
    if not tenants.homes.storage(owner):
        return False
    with tenants.homes.opened(owner) as store:
        return any(tenancy.holdings(store))


@contextmanager
def _as_a_brain(tenants: Tenants, place: Path, *, files: bool) -> Iterator[Brain]:
    """Without its config.toml, which could name any database or model."""
    with closing(Database(place / RECORD)) as database:
        formats.prepare(database)
        if not tenancy.is_enrolled(store := Store(database, LOCAL_OWNER)):
            raise InvalidInput(f"{place} is part of a server; `cingulum owners export` makes a brain folder of it")
        chosen = Settings(files=FilesSettings(enabled=files))
        with Brain(place, store, chosen, None, ACTOR, tenants.clock, served=True) as brain:
            yield brain


def _manifest(place: Path, owner: str) -> tuple[dict[str, str], dict[str, str]]:
    try:
        manifest = json.loads((place / MANIFEST).read_bytes())
        if manifest["owner"] == owner:
            return dict(manifest["memories"]), dict(manifest["written"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        pass
    raise InvalidInput(
        f"{owner} has a brain already, and {place} has no {MANIFEST} that shows it to be their export; "
        "to replace the brain, erase the owner first"
    )


def _digests(place: Path) -> dict[str, dict[str, str]]:
    written = {name: _digest(path) for name, path in _files(place, WRITTEN) if not name.startswith(SNAPSHOTS)}
    return {"memories": {id: digest for _, id, digest in _notes(place) if id}, "written": written}


def _notes(place: Path) -> Iterator[tuple[str, str | None, str]]:
    """Each memory's file, with its id and a digest of its place and its bytes."""
    for name, path in _files(place, ("memories",)):
        if is_note(name.removeprefix("memories/")):
            # Zeros are dropped for the sake of UTF-16.
            text = path.read_bytes().replace(b"\0", b"").decode(errors="ignore").replace("\r", "")
            yield name, markdown.id_in(text), _digest(path, name)


def _digest(path: Path, name: str = "") -> str:
    return hashlib.sha256(name.encode(errors="replace") + path.read_bytes()).hexdigest()[:24]


def _files(folder: Path, names: tuple[str, ...]) -> Iterator[tuple[str, Path]]:
    for top in (folder / name for name in names):
        for path in sorted(top.rglob("*")) if top.is_dir() else [top]:
            if path.is_file():
                yield path.relative_to(folder).as_posix(), path


def _copy(source: Path, target: Path, names: tuple[str, ...]) -> int:
    found = list(_files(source, names))
    for name, path in found:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, target / name)
    return len(found)
