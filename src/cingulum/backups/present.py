"""What a restore replaces: the records as they are now, in whatever condition, and the copy that is kept of them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from cingulum.backups import homes, taking
from cingulum.store import archive, formats, snapshots, tenancy
from cingulum.store.database import Database
from cingulum.store.schema import FORMAT
from cingulum.store.store import LOCAL_OWNER, Store


@contextmanager
def opened(location: Path | str) -> Iterator[Database]:
    """It takes writes while a restore holds off everyone else's."""
    with closing(Database(location)) as database:
        database.yields_to_restore = False
        yield database


class Present:
    """`url` is the address of a record in PostgreSQL. `unreadable` are the files that cannot be restored into."""

    def __init__(self, root: Path, url: str) -> None:
        self.root = root
        self.shared: Path | str = url or root / archive.RECORD
        self._records = [self.shared, *(self.own_record(owner) for owner in homes.with_records(root))]
        self.unreadable = [each for each in self._records if isinstance(each, Path) and not _is_usable(each)]

    def own_record(self, owner: str) -> Path:
        return homes.home_of(self.root, owner) / archive.RECORD

    def record_of(self, owner: str) -> Path | str:
        return self.own_record(owner) if owner != LOCAL_OWNER and self.own_record(owner).exists() else self.shared

    def can_read(self, record: Path | str) -> bool:
        return isinstance(record, str) or (record.exists() and record not in self.unreadable)

    def prepare(self) -> list[str]:
        """Bring the records to this format, and give their owners."""
        owners = set(homes.with_records(self.root))
        for record in filter(self.can_read, self._records):
            with opened(record) as database:
                database.folder = database.folder or self.root
                formats.prepare(database)
                owners.update(tenancy.enrolled(database))
        return sorted(owners)

    def keep(self) -> list[str]:
        """A backup of all that can be read, if there is anything."""
        has_files = any(homes.files(self.root, homes.KEPT, [])) or homes.with_records(self.root)
        with opened(self.shared) as database:
            shared = database if self.can_read(self.shared) and tenancy.enrolled(database) else None
            if not (shared or has_files):
                return []
            return [taking.take(self.root, shared, self._new_name(), unreadable=self.unreadable).path]

    def keep_owner(self, store: Store) -> str:
        """For writes that came from another machine after `keep`."""
        with archive.writing(path := self._new_name(), FORMAT) as writer:
            snapshots.record(store.database, copy := writer.scratch / archive.RECORD, FORMAT, store.owner)
            writer.add(archive.RECORD, copy)
        return str(path)

    def set_aside(self, record: Path) -> str:
        """The log goes first, or it would be played into the file that takes this one's place."""
        (folder := archive.new_name(archive.folder_in(record.parent), "unreadable", "")).mkdir(mode=0o700)
        for suffix in ("-wal", "-shm", ""):
            if (path := Path(f"{record}{suffix}")).exists():
                path.rename(folder / path.name)
        self.unreadable.remove(record)
        return str(folder)

    def _new_name(self) -> Path:
        return archive.new_name(archive.folder_in(self.root), "before-restore")


def _is_usable(record: Path) -> bool:
    if not record.exists():
        return True
    if snapshots.damage(record):
        return False
    with opened(record) as database:
        return formats.is_ours(database)
