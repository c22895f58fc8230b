"""The calls that take a path. Each is given its arguments by name, and works on this machine's files."""

import io
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from cingulum.errors import InvalidInput
from cingulum.files import export_folder
from cingulum.importers.sources import scan
from cingulum.intake import gate
from cingulum.mind.skills import bundle, transfer
from cingulum.mind.skills.catalogue import BUILT_IN
from cingulum.mind.skills.records import Installed
from cingulum.records import DateOrder
from cingulum.remote import parcels
from cingulum.remote.caller import Caller
from cingulum.reports import Imported

Given = dict[str, Any]


def import_from(caller: Caller, given: Given) -> Imported:
    dates = None if given.get("dates") is None else gate.choice(given["dates"], DateOrder, "dates")
    skills: list[Path] = []
    sources = scan(gate.path(given["path"], "the import"), dates=dates, skills=skills)
    private = set(caller.call("capture.excluded", {})["sessions"])
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            packer = parcels.Packer(archive, private, caller.scope_of if given.get("scope") is None else None)
            packer.add(sources, skills, given.get("progress") or (lambda *_: None))
        is_empty = not archive.namelist()
        report = Imported() if is_empty else caller.upload("import_from", {**given, "name": "import.zip"}, file)
    return packer.completed(report)


def export(caller: Caller, given: Given) -> Any:
    folder = gate.path(given["folder"], "the export")
    export_folder.require_empty(folder)
    with tempfile.TemporaryFile() as file:
        exported = caller.download("export", given, file)
        with export_folder.filling(folder):
            parcels.unpack(file, folder)
    return exported


def see(caller: Caller, given: Given) -> Any:
    image, name = given["image"], given.get("name")
    if isinstance(image, bytes):
        return caller.upload("see", {**given, "name": "untitled" if name is None else name}, io.BytesIO(image))
    path = gate.path(image, "the image")
    if not path.is_file():
        raise InvalidInput(f"{path} is not a file" if path.exists() else f"there is no file {path}")
    try:
        with path.open("rb") as file:
            return caller.upload("see", {**given, "name": path.name if name is None else name}, file)
    except OSError as error:
        raise InvalidInput(f"cannot read {path}: {error.strerror}") from error


def install_skills(caller: Caller, given: Given) -> Installed:
    place = gate.path(given["path"], "the skill")
    maker = transfer.maker_by_place(str(place / bundle.MAIN))
    if given["path"] in [each.name for each in BUILT_IN.iterdir()] and not place.exists():
        place = BUILT_IN / given["path"]
    if not (found := bundle.find(place)):
        raise InvalidInput(f"{place} holds no SKILL.md")
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w") as archive:
            refused = parcels.add_skills(archive, found)
        if not archive.namelist():
            return Installed(refused=refused)
        known = {} if maker == "imported" or given.get("source") else {"source": maker}
        done: Installed = caller.upload("skills.install", {**given, **known, "name": "skills.zip"}, file)
    return replace(done, refused={**refused, **done.refused})


def export_skill(caller: Caller, given: Given) -> Path:
    folder = gate.path(given["folder"], "the folder")
    with tempfile.TemporaryFile() as file:
        target = folder / Path(caller.download("skills.export", given, file)).name
        if target.exists():
            raise InvalidInput(f"{target} exists already")
        parcels.unpack(file, folder)
    return target


BY_CALL: dict[str, Callable[[Caller, Given], Any]] = {
    "import_from": import_from,
    "export": export,
    "see": see,
    "skills.install": install_skills,
    "skills.export": export_skill,
}
