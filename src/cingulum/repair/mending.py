"""Mend what a survey finds, the record first, since all else is derived from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from cingulum import opening
from cingulum.errors import Error
from cingulum.repair.findings import Damage
from cingulum.repair.survey import folder_of, survey
from cingulum.store.aside import Aside

# Mending the record, and then working.db, each lets the next survey see further.
ROUNDS = 3


@dataclass(slots=True)
class Repaired:
    """`notes` say what was kept and what was lost, and `failures` what stopped a repair."""

    mended: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)


def repair(location: str, found: Sequence[Damage], *, rebuild: bool = True) -> Repaired:
    folder, now, done = folder_of(location), datetime.now().astimezone(), Repaired()
    asides: dict[Path, Aside] = {}
    tried: set[Path] = set()
    for _ in range(ROUNDS):
        due = [each for each in found if each.mend and each.path not in tried]
        for damage in [each for each in due if each.part == "record"] or due:
            assert damage.mend
            # Each owner's files stay in their own folder, where an erase looks for them.
            home = next((each for each in damage.path.parents if each.parent == folder / "owners"), folder)
            tried.add(damage.path)
            try:
                done.notes += damage.mend(asides.setdefault(home, Aside(home, now))) or []
                done.mended.append(f"{damage.path} {damage.problem}.")
            except (Error, OSError) as error:
                done.failures.append(f"{damage.path} was not mended: {error}.")
        if not due or done.failures:
            break
        found = survey(location)
    done.set_aside = [str(each.folder) for each in asides.values() if each.folder.exists()]
    if rebuild and done.mended and not any(each.part in ("record", "settings") for each in found):
        _rebuild(location, done)
    return done


def _rebuild(location: str, done: Repaired) -> None:
    try:
        with opening.open(location, actor="doctor") as brain:
            synced = brain.files.at_open.then(brain.files.sync()) if brain.settings.files.enabled else None
            if synced and synced.added:
                done.notes.append(f"Taken back from their Markdown files: {len(synced.added):,} memories.")
            if synced and synced.untrusted:
                done.notes.append("`cingulum files --trust` takes over the verified marks in those files.")
            done.notes += brain.reindex(missing_only=True)
    except (Error, OSError) as error:
        done.failures.append(f"The brain was not rebuilt: {error}.")
