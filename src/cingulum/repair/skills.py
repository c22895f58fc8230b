"""skills/. A skill's folder and the snapshot of its version are copies of each other, so either mends the other."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cingulum.errors import InvalidInput
from cingulum.mind.skills import bundle
from cingulum.mind.skills.bundle import Files
from cingulum.mind.skills.disk import Disk, Mark
from cingulum.repair.findings import ALLOW, REPAIR, Damage, Home, garbling, refusal
from cingulum.store.aside import Aside
from cingulum.store.rows import digest


def examine(home: Home) -> Iterator[Damage]:
    disk = Disk(home.folder)
    if not disk.root.is_dir():
        return
    snapshots, marks = disk.root / ".snapshots", {}
    if problem := refusal(seen := snapshots / "seen.json") or _unparsed(seen):
        yield Damage("skills", seen, problem, f"{REPAIR} sets it aside.", lambda aside: aside.take(seen))
    else:
        marks = disk.marks()
    live = {name: _read(disk.folder(name)) for name in sorted(disk.folders())}
    copies = {bundle.version(files): files for files in live.values() if files}
    current = {name: snapshots / digest(mark.id) / mark.version for name, mark in marks.items() if mark.id}
    sound: dict[Path, Files] = {}
    for path in sorted({*snapshots.glob("*/*"), *(path for name, path in current.items() if name in live)}):
        if (files := _read(path)) is not None and bundle.version(files) == path.name:
            sound[path] = files
        elif path.name.isalnum():  # Any other is a draft.
            yield _snapshot(path, files or {}, copies.get(path.name))
    for name, files in live.items():
        yield from _folder(disk.folder(name), files, sound.get(current.get(name, snapshots), {}), marks.get(name))


def _unparsed(path: Path) -> str:
    try:
        for each in json.loads(path.read_bytes()).values():
            Mark(*each)
    except FileNotFoundError:
        pass
    except (ValueError, TypeError, AttributeError):
        return "is garbled"
    return ""


def _read(folder: Path) -> Files | None:
    try:
        return bundle.read_folder(folder)
    except InvalidInput:
        return None


def _snapshot(path: Path, held: Files, copy: Files | None) -> Damage:
    def mend(aside: Aside) -> list[str]:
        aside.take(path)
        bundle.write_folder(path, copy) if copy else None
        return [] if copy else ["That version of the skill cannot be gone back to."]

    differing = [name for name, file in (copy or {}).items() if held.get(name) != file]
    remedy = f"{REPAIR} sets it aside{', and copies it again from the skill' if copy else ''}."
    return Damage("skills", path.joinpath(*differing[:1]), "differs from the version that was kept", remedy, mend)


def _folder(folder: Path, files: Files | None, kept: Files, mark: Mark | None) -> Iterator[Damage]:
    if files is None:
        refused = [(path, problem) for path in bundle.listing(folder) if (problem := refusal(path))]
        yield from (Damage("skills", path, problem, ALLOW) for path, problem in refused)
        return
    broken = {name: problem for name in kept if (problem := _breakage(name, files, kept))}
    for name, problem in broken.items():
        remedy = f"{REPAIR} sets it aside, and puts back the version that was last taken in."
        yield Damage("skills", folder / name, problem, remedy, partial(_put_back, folder, name, kept))
    if files and not broken and not (mark and mark.version == bundle.version(files)):
        try:
            bundle.passed(files)
        except InvalidInput as error:
            yield Damage("skills", folder, f"is not taken in: {error}", "Correct it. It is never overwritten.")


def _breakage(name: str, files: Files, kept: Files) -> str:
    if name not in files:
        return "is missing" if name == bundle.MAIN else ""
    data, before = files[name].data, kept[name].data
    if data == before:
        return ""
    if before.startswith(data) and not data.endswith(b"\n") and before[len(data) :].strip():
        return "is cut short" if data else "is empty"
    return "" if garbling(before, len(before)) else garbling(data, len(before))


def _put_back(folder: Path, name: str, kept: Files, aside: Aside) -> None:
    aside.take(folder / name)
    bundle.write_folder(folder, {name: kept[name]})
