"""Working out what connecting or disconnecting does to each file, and then doing it to all of them or none."""

import difflib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cingulum.errors import InvalidInput, StorageError
from cingulum.hooks.connect import disk, entries
from cingulum.hooks.connect.clients import Client, Place, is_home, places
from cingulum.hooks.connect.disk import Receipt
from cingulum.hooks.connect.json_text import JsonText


@dataclass(frozen=True)
class Change:
    """None stands for a file that is not there."""

    place: Place
    before: bytes | None
    after: bytes | None
    receipt: Receipt
    diff: str
    backup: bytes | None = None

    @property
    def action(self) -> str:
        if self.before == self.after:
            return "none"
        return "create" if self.before is None else "delete" if self.after is None else "edit"


def to_connect(client: Client, project: Path | None, brain: Path | str) -> list[Change]:
    return [_connecting(place, brain) for place in _places(client, project)]


def to_disconnect(client: Client, project: Path | None) -> list[Change]:
    return [_disconnecting(place) for place in _places(client, project)]


def connect(changes: Sequence[Change]) -> None:
    due = [change for change in changes if change.action != "none"]
    for change in due:
        if change.backup is not None:
            disk.keep_private(disk.backup_path(change.place), change.backup)
        disk.save_receipt(change.place, change.receipt)
    _write(due)


def disconnect(changes: Sequence[Change]) -> list[Path]:
    """Gives the backups that stay, because they differ from what the file now holds."""
    for change in changes:
        if change.backup is not None:
            disk.keep_private(disk.backup_path(change.place), change.backup)
    _write([change for change in changes if change.action != "none"])
    kept = []
    for change in changes:
        backup = disk.backup_path(change.place)
        if backup.is_file() and backup.read_bytes() == change.after:
            backup.unlink()
        elif backup.is_file():
            kept.append(backup)
        disk.receipt_path(change.place).unlink(missing_ok=True)
    disk.remove_if_empty(folder for change in changes for folder in change.receipt.made_folders)
    return kept


def _places(client: Client, project: Path | None) -> list[Place]:
    if project and not project.is_dir():
        raise InvalidInput(f"the project {project} is not a folder")
    if project and is_home(project):
        raise InvalidInput("the home folder is not a project; leave out --project")
    if not (found := places(client, project)):
        raise InvalidInput(f"{client.title} has no settings for a project; leave out --project")
    return found


def _connecting(place: Place, brain: Path | str) -> Change:
    with _naming(place):
        before = disk.read(place.path)
        text = disk.decode(before)
        document = entries.parse(place, text)
        old = entries.listing(place, document.value)
        receipt = disk.load_receipt(place) if old else None
        # When mending, the backup is still of the file without us.
        backup = _without_us(place, before, receipt) if receipt else before
        if receipt is None:
            blank = document.was_blank if isinstance(document, JsonText) else not text
            receipt = Receipt(
                made_file=before is None,
                made_folders=[*disk.missing_folders(place.path), *disk.missing_folders(disk.receipt_path(place))],
                blank=text if blank else None,
                shells=entries.shells(place, document),
            )
        entries.add(place, document, brain)
        after = disk.encode(document.text, like=before)
        if after != before:
            disk.require_writable(place.path)
        return Change(place, before, after, receipt, _diff(place, old, entries.listing(place, document.value)), backup)


def _disconnecting(place: Place) -> Change:
    with _naming(place):
        before, receipt = disk.read(place.path), disk.load_receipt(place) or Receipt()
        if not (old := entries.listing(place, entries.parse(place, disk.decode(before)).value)):
            return Change(place, before, before, receipt, "")
        disk.require_writable(place.path)
        # Entries written by hand were never backed up.
        backup = None if receipt.made_file or disk.backup_path(place).exists() else before
        return Change(place, before, _without_us(place, before, receipt), receipt, _diff(place, old, []), backup)


def _without_us(place: Place, data: bytes | None, receipt: Receipt) -> bytes | None:
    document = entries.parse(place, disk.decode(data))
    entries.remove(place, document, receipt.shells)
    if receipt.blank is not None and document.text.split() == entries.parse(place, receipt.blank).text.split():
        return None if receipt.made_file else disk.encode(receipt.blank, like=data)
    return disk.encode(document.text, like=data)


def _diff(place: Place, old: list[str], new: list[str]) -> str:
    """A diff of our entries and not of the file's lines, since even a changed line can hold another's key."""
    lines = difflib.unified_diff(old, new, str(place.path), str(place.path), n=0, lineterm="")
    return "\n".join(line for line in lines if not line.startswith("@@"))


def _write(changes: Sequence[Change]) -> None:
    done: list[Change] = []
    try:
        for change in changes:
            path = change.place.path
            if disk.read(path) != change.before:
                raise StorageError(f"{path} was just changed by another program; nothing was changed, so try again")
            try:
                disk.replace(path, change.after)
            except OSError as error:
                raise StorageError(f"{path} cannot be written ({error.strerror}); nothing was changed") from None
            done.append(change)
    except BaseException:
        for change in done:
            disk.replace(change.place.path, change.before)
        raise


@contextmanager
def _naming(place: Place) -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        raise InvalidInput(f"cannot change {place.path}: {error}. Nothing was changed") from None
