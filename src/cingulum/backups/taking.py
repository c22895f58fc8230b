"""Write a backup of a brain, or of all a server's owners, while others write to it."""

from collections.abc import Collection
from contextlib import closing, suppress
from pathlib import Path

from cingulum.backups import homes
from cingulum.errors import InvalidInput, StorageError
from cingulum.reports import BackedUp
from cingulum.settings import CONFIG_FILE
from cingulum.store import archive, formats, snapshots, tenancy
from cingulum.store.database import RESTORING, Database
from cingulum.store.schema import FORMAT
from cingulum.store.store import LOCAL_OWNER, Store


def back_up(home: Path, store: Store, place: Path | None) -> BackedUp:
    """The local owner's backup is of the whole folder. Any other's holds that owner alone."""
    only = None if store.owner == LOCAL_OWNER else store.owner
    root = home.parent.parent if only else home
    try:
        with homes.undisturbed(root):
            if (root / RESTORING).exists():
                raise StorageError(f"a restore of {root} was cut short; open the brain again to finish it")
            return take(root, store.database, _target(root, home, place), only)
    except OSError as error:
        raise StorageError(f"cannot back up {home}: {error}") from error


def _target(root: Path, home: Path, place: Path | None) -> Path:
    if place is None:
        return archive.new_name(archive.folder_in(home), "backup")
    path = (archive.new_name(place, "cingulum") if place.is_dir() else place).resolve()
    if path.is_relative_to(root.resolve()) and path.parent != (home / archive.FOLDER).resolve():
        raise InvalidInput(f"{path} is among the brain's own files; name a place outside {root}, or none")
    if not path.parent.is_dir():
        raise InvalidInput(f"there is no folder {path.parent}")
    if path.exists() and not (path.is_file() and archive.is_backup(path)):
        raise InvalidInput(f"{path} exists and is no backup, so it was not replaced")
    return path


def take(
    root: Path, shared: Database | None, path: Path, only: str | None = None, unreadable: Collection[Path] = ()
) -> BackedUp:
    """The files go first. A record that is ahead of its files is what a crash leaves too, and they catch up."""
    apart = [] if only else homes.with_records(root)
    owners = [only] if only else sorted({LOCAL_OWNER, *apart, *(tenancy.enrolled(shared) if shared else ())})
    passed_over: list[str] = []
    with archive.writing(path, FORMAT, owners) as writer:
        for home in (homes.home_of(root, owner) for owner in owners):
            if home.is_dir():
                _add_files(writer, root, home, passed_over)
        if shared:
            _add_record(writer, archive.RECORD, shared, only)
        for record in (homes.home_of(root, owner) / archive.RECORD for owner in apart):
            if record not in unreadable and record.exists():
                with closing(Database(record)) as database:
                    formats.prepare(database)
                    _add_record(writer, record.relative_to(root).as_posix(), database, None)
        if not only and homes.with_records(root) != apart:
            raise StorageError("an owner was added, moved or erased during the backup; run it again")
    return BackedUp(path=str(path), bytes=path.stat().st_size, owners=owners, problems=passed_over)


def _add_files(writer: archive.Writer, root: Path, home: Path, passed_over: list[str]) -> None:
    prefix, copy = home.relative_to(root), writer.scratch / "copy"
    with homes.held(home):
        for name in homes.files(home, homes.KEPT, passed_over):
            with suppress(FileNotFoundError):  # The person has just deleted it.
                if name == CONFIG_FILE:
                    homes.readdress(home / name, copy)
                writer.add((prefix / name).as_posix(), copy if name == CONFIG_FILE else home / name)
        copy.unlink(missing_ok=True)
        snapshots.carry_working(home / homes.WORKING, copy)
    writer.add((prefix / homes.WORKING).as_posix(), copy)
    copy.unlink()


def _add_record(writer: archive.Writer, name: str, database: Database, only: str | None) -> None:
    snapshots.record(database, copy := writer.scratch / archive.RECORD, FORMAT, only)
    writer.add(name, copy)
    copy.unlink()
