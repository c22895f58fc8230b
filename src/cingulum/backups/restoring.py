"""Bring a backup back. It is unpacked and made ready on the side, and a plan that is written last commits to it.

Until the plan is there the brain is as it was. From then on every step can be done twice, so whoever next opens a
brain whose restore was killed finishes the job. Throughout, a sign in the folder refuses everyone else's writes.
"""

import json
import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy.exc import DBAPIError

from cingulum.backups import homes
from cingulum.backups.present import Present, opened
from cingulum.errors import InvalidInput, StorageError
from cingulum.reports import Restored
from cingulum.settings import CONFIG_FILE
from cingulum.store import archive, formats, replacing, snapshots, tenancy
from cingulum.store.database import RESTORING
from cingulum.store.rows import digest
from cingulum.store.store import LOCAL_OWNER, Store

log = logging.getLogger("cingulum")

# Erases these ids from a record and from the folder beside it.
Erase = Callable[[Path, Store, Sequence[str]], object]
# The plan lies beside what is unpacked, so that no entry of a backup can pass for it.
STAGE, PLAN = ".unpacked", ".plan"


@dataclass(slots=True)
class Plan:
    """`counters` has the owners to restore, each as they stood when what is replaced was kept."""

    with_files: list[str]
    counters: dict[str, list[Any]] = field(default_factory=dict)
    erased_owners: dict[str, str] = field(default_factory=dict)
    kept: list[str] = field(default_factory=list)
    erased: int = 0
    problems: list[str] = field(default_factory=list)


def restore(file: Path, root: Path, url: str, erase: Erase) -> Restored:
    """The caller has verified the file."""
    with _alone(root) as stage:
        _finish(root, url, stage)
        try:
            stage.mkdir(mode=0o700)
            manifest = archive.read(file, stage)
            owners = _owners_in(file, stage)
            present, plan = Present(root, url), Plan(manifest.homes)
            others = [owner for owner in present.prepare() if owner not in owners]
            _put_up_signs(root)
            _make_ready(present, stage, owners, plan, erase)
            if others:
                plan.problems.append(f"Not in the backup, and left as they are: {', '.join(others)}.")
            plan.kept += present.keep()
            _commit(stage, plan)
        except BaseException:
            _clear(root, stage)
            raise
        _carry_out(present, stage, plan)
    at, restored = datetime.fromisoformat(manifest.at), list(plan.counters)
    return Restored(path=str(root), at=at, owners=restored, kept=plan.kept, erased=plan.erased, problems=plan.problems)


def finish(root: Path, url: str) -> None:
    """Wait for a restore that is running, and end one that was killed."""
    with _alone(root) as stage:
        _finish(root, url, stage)


def _finish(root: Path, url: str, stage: Path) -> None:
    if not stage.with_name(PLAN).exists():
        _clear(root, stage)
        return
    plan, present = Plan(**json.loads(stage.with_name(PLAN).read_bytes())), Present(root, url)
    present.prepare()
    plan.kept += present.keep()  # The person may have edited files since.
    _carry_out(present, stage, plan)
    kept = f" What it replaced is in {', '.join(plan.kept)}." if plan.kept else ""
    log.warning("A restore that was cut short has been finished.%s", kept)


@contextmanager
def _alone(root: Path) -> Iterator[Path]:
    try:
        with homes.undisturbed(root):
            yield root / archive.FOLDER / STAGE
    except OSError as error:
        then = "; mend that, and the next command finishes it" if (root / RESTORING).exists() else ""
        raise StorageError(f"cannot restore {root}: {error}{then}") from error


def _source(stage: Path, owner: str) -> Path:
    own = homes.home_of(stage, owner) / archive.RECORD
    return own if own.exists() else stage / archive.RECORD


def _owners_in(file: Path, stage: Path) -> list[str]:
    """Each record is checked, and brought to this version's format."""
    owners: set[str] = set()
    for record in {_source(stage, owner) for owner in (LOCAL_OWNER, *homes.with_records(stage))}:
        if record.exists():
            if found := snapshots.damage(record):
                raise InvalidInput(f"the record in {file} is damaged ({found}); nothing was changed")
            with opened(record) as database:
                formats.prepare(database, back_up=False)
                owners.update(each for each in tenancy.enrolled(database) if _source(stage, each) == record)
    if not owners:
        raise InvalidInput(f"{file} holds no record, so nothing was changed; any zip tool takes its files out")
    return sorted(owners)


def _put_up_signs(root: Path) -> None:
    for owner in (LOCAL_OWNER, *homes.with_records(root)):
        (homes.home_of(root, owner) / RESTORING).touch()
    archive.flush(root)


def _make_ready(present: Present, stage: Path, owners: list[str], plan: Plan, erase: Erase) -> None:
    """Take out of the unpacked copy whatever has been erased since."""
    then, now = _erased_owners(stage / archive.RECORD, plan), _erased_owners(present.shared, plan)
    plan.erased_owners = then | now
    for owner in owners:
        if now.get(digest(owner), "") > then.get(digest(owner), ""):
            plan.problems.append(f"{owner} was erased after the backup, and was not brought back.")
            continue
        with opened(_source(stage, owner)) as database:
            old, record = Store(database, owner), present.record_of(owner)
            buried, counters = {}, []
            if isinstance(record, str) or record.exists():
                with opened(record) as live, _if_readable(record, plan, must=present.can_read(record)):
                    counters = replacing.settled(Store(live, owner)) if present.can_read(record) else []
                    buried = replacing.buried_since(Store(live, owner), old)
            if ids := replacing.named_by(old, buried):
                (home := homes.home_of(stage, owner)).mkdir(parents=True, exist_ok=True)
                erase(home, old, ids)
            replacing.renew(old, buried, counters)
            plan.counters[owner], plan.erased = counters, plan.erased + len(ids)
    if LOCAL_OWNER in plan.with_files:
        homes.readdress(stage / CONFIG_FILE, stage / CONFIG_FILE, like=present.root / CONFIG_FILE)


def _erased_owners(record: Path | str, plan: Plan) -> dict[str, str]:
    if isinstance(record, str) or record.exists():
        with opened(record) as database, _if_readable(record, plan, must=isinstance(record, str)):
            return {name: at.isoformat() for name, at in tenancy.erasures(database).items()}
    return {}


@contextmanager
def _if_readable(record: Path | str, plan: Plan, *, must: bool) -> Iterator[None]:
    try:
        yield
    except (StorageError, DBAPIError):
        if must:
            raise
        problem = f"{record} no longer says what was erased after the backup, so that is back; erase it again."
        if problem not in plan.problems:
            plan.problems.append(problem)


def _commit(stage: Path, plan: Plan) -> None:
    (draft := stage / PLAN).write_text(json.dumps(asdict(plan)))
    archive.flush_all(stage.rglob("*"))
    draft.replace(stage.with_name(PLAN))
    archive.flush(stage.parent)


def _carry_out(present: Present, stage: Path, plan: Plan) -> None:
    targets = {owner: present.record_of(owner) for owner in plan.counters}
    in_the_way = [each for each in present.unreadable if each in (present.shared, *targets.values())]
    plan.kept += map(present.set_aside, in_the_way)
    with opened(present.shared) as shared:
        formats.prepare(shared)
        for name, at in plan.erased_owners.items():
            tenancy.note_erasure(shared, name, datetime.fromisoformat(at))
        enrolled = tenancy.enrolled(shared)
    for owner, target in targets.items():
        # An owner stays where they are now. One who is nowhere goes where they were.
        is_apart = owner not in enrolled and _source(stage, owner).parent != stage
        _put_back(present, stage, plan, owner, present.own_record(owner) if is_apart else target)
    if LOCAL_OWNER in plan.with_files and LOCAL_OWNER not in targets:  # A server with no brain of its own.
        homes.lay(stage, present.root, (CONFIG_FILE,))
    _clear(present.root, stage)


def _put_back(present: Present, stage: Path, plan: Plan, owner: str, target: Path | str) -> None:
    given, home = homes.home_of(stage, owner), homes.home_of(present.root, owner)
    home.parent.mkdir(mode=0o700, exist_ok=True)
    home.mkdir(mode=0o700, exist_ok=True)
    (home / RESTORING).touch()
    with opened(_source(stage, owner)) as old, opened(target) as live, homes.held(home):
        formats.prepare(live)
        store, counters = Store(live, owner), plan.counters[owner]
        replacing.replace(Store(old, owner), store, counters, lambda: plan.kept.append(present.keep_owner(store)))
        # Without the files of its time, the Markdown is written anew from the record.
        homes.lay(given, home, homes.KEPT if owner in plan.with_files else (homes.MEMORIES,))
        snapshots.carry_working(given / homes.WORKING, home / homes.WORKING)
        # Or else the folder would be cleared as that of the name's earlier owner.
        if not live.is_sqlite and (since := plan.erased_owners.get(digest(owner))):
            (home / tenancy.SINCE).write_text(since)


def _clear(root: Path, stage: Path) -> None:
    """The root's sign goes last, since it is what brings the next process here."""
    stage.with_name(PLAN).unlink(missing_ok=True)
    if stage.exists():
        shutil.rmtree(stage)
    for sign in [*(root / homes.OWNERS).glob(f"*/{RESTORING}"), root / RESTORING]:
        sign.unlink(missing_ok=True)
