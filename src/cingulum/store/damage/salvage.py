"""Build a sound record from the rows of a damaged one that can still be read."""

import shutil
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Table

from cingulum.store import formats, shelf
from cingulum.store.damage import carving, values
from cingulum.store.damage.checking import DANGLING, UNVERSIONED
from cingulum.store.damage.looking import UNREADABLE, integrity, lenient
from cingulum.store.database import Database
from cingulum.store.rows import fingerprint, new_id
from cingulum.store.schema import entries, feed, memories, metadata, operations, sessions, turns, versions
from cingulum.store.store import LOCAL_OWNER, Store
from cingulum.store.write import Operation

_HEADER_BYTES = 100
# A row from a stray page is known by its number of columns, and then by passing for one of that table.
_CARVED = (memories, versions, turns, sessions, entries, operations)
_SPOKEN = ("text", "thinking")
_VERSIONED = [name for name in versions.columns.keys() if name != "changed_at"]  # noqa: SIM118


@dataclass(slots=True)
class Salvaged:
    """`torn` tables could not be read to their end. `shortened` gives the turns that each session had and has."""

    torn: list[str] = field(default_factory=list)
    refused: Counter[str] = field(default_factory=Counter)
    garbled_turns: set[str] = field(default_factory=set)
    from_versions: int = 0
    shortened: dict[str, tuple[int, int]] = field(default_factory=dict)
    memories: set[tuple[str, int]] = field(default_factory=set)
    turns: set[tuple[str, int]] = field(default_factory=set)


def salvage(damaged: Path, fresh: Path, now: datetime) -> Salvaged:
    """`damaged` may be absent, and is only read. `fresh` must be in an empty folder, which is worked in."""
    with closing(Database(fresh)) as database:
        formats.prepare(database)
    copy, report = _copy_of(damaged, fresh), Salvaged()
    with closing(sqlite3.connect(fresh)) as new, new:
        new.execute("pragma secure_delete = on")
        if not _copy_tables(copy, new, report):
            for row in carving.rows(copy):
                any(_keep(new, table, row, report) for table in _CARVED if len(row) == len(table.columns))
        _knit(new, report)
        counted = new.execute("select owner, id, turns, state from sessions").fetchall()
    with closing(Database(fresh)) as database:
        for owner in {row[0] for row in counted}:
            with Store(database, owner).write(Operation("repair", "doctor", deliberate=False), now) as write:
                shelf.recount(write, [row[1] for row in counted if row[0] == owner])
    with closing(sqlite3.connect(fresh)) as new, new:
        shown = "select count(*) from turns where owner = ? and session = ? and state != 'forgotten'"
        for owner, id, had, state in counted:
            if state == "current" and (has := new.execute(shown, (owner, id)).fetchone()[0]) < had:
                report.shortened[id] = had, has
        new.execute("delete from sessions where (owner, id) not in (select owner, session from turns)")
        report.memories = set(new.execute("select owner, ordinal from memories"))
        report.turns = set(new.execute("select owner, ordinal from turns"))
    return report


def _copy_of(damaged: Path, fresh: Path) -> Path:
    """With a sound header, and whole pages. Its page count is zeroed, so that SQLite goes by the file's size."""
    copy = fresh.with_name("copy.db")
    for suffix in ("", "-wal"):
        with suppress(FileNotFoundError, IsADirectoryError):
            shutil.copyfile(f"{damaged}{suffix}", f"{copy}{suffix}")
    copy.touch()
    with copy.open("r+b") as file, fresh.open("rb") as model:
        header = bytearray(model.read(_HEADER_BYTES))
        header[28:40] = bytes(12)
        file.write(header)
        file.truncate(-(-file.seek(0, 2) // carving.PAGE_BYTES) * carving.PAGE_BYTES)
    return copy


def _copy_tables(copy: Path, new: sqlite3.Connection, report: Salvaged) -> bool:
    """True if the file's pages are sound, so that no row can have been missed."""
    with closing(sqlite3.connect(copy, isolation_level=None)) as old:
        old.text_factory = lenient
        old.execute("pragma writable_schema = on")  # It then reads on, though part of the schema is broken.
        for table in metadata.tables.values():
            for row in _readable(old, table, report) if table is not feed else ():
                if not _keep(new, table, row, report):
                    report.refused[table.name] += 1
        with suppress(*UNREADABLE):
            old.execute("pragma wal_checkpoint(truncate)")
            return not (report.torn or integrity(old))
    return False


def _readable(old: sqlite3.Connection, table: Table, report: Salvaged) -> Iterator[Sequence[Any]]:
    """From the start as far as the damage, and then from the end."""
    try:
        yield from old.execute(values.every_row(table))
    except UNREADABLE:
        report.torn.append(table.name)
        has_rowid = table.dialect_options["sqlite"]["with_rowid"]
        order = ", ".join(f'"{name}" desc' for name in (["rowid"] if has_rowid else table.primary_key.columns.keys()))
        with suppress(*UNREADABLE):
            yield from old.execute(f"{values.every_row(table)} order by {order}")


def _keep(new: sqlite3.Connection, table: Table, row: Sequence[Any], report: Salvaged) -> bool:
    """A turn with some garbled words is still worth having. A memory has better copies."""
    names, is_garbled = table.columns.keys(), False
    while bad := values.bad_column(table, row):
        if table is not turns or bad not in (*_SPOKEN, "tools") or not isinstance(text := row[names.index(bad)], str):
            return False
        mended = values.NOT_TEXT.sub("\ufffd", text)
        row, is_garbled = [*row], True
        row[names.index(bad)] = mended if mended != text else ""
    columns = ", ".join(f'"{name}"' for name in names)
    added = new.execute(f'insert or ignore into "{table.name}" ({columns}) values ({", ".join("?" * len(row))})', row)
    if is_garbled and added.rowcount:
        report.garbled_turns.add(row[names.index("id")])
    return True


def _knit(new: sqlite3.Connection, report: Salvaged) -> None:
    """Make the rows that are left agree with each other. Memories and their versions stand in for one another."""
    new.create_function("fingerprint", 2, fingerprint)
    shared = ", ".join(f'"{name}"' for name in _VERSIONED)
    report.from_versions = new.execute(
        f"""insert or ignore into memories ({shared}, fingerprint, intensity, helped, ignored)
        select {shared}, fingerprint(title, body), 0, 0, 0 from versions order by version desc"""
    ).rowcount
    new.execute(
        f"replace into versions ({shared}, changed_at) select {shared}, written_at from memories where {UNVERSIONED}"
    )
    kept = "select 1 from memories m where (m.owner, m.ordinal) = (versions.owner, versions.ordinal)"
    new.execute(f"delete from versions where not exists ({kept} and m.version >= versions.version)")
    for table, rule in DANGLING.items():
        if dropped := new.execute(f"delete from {table} where {rule}").rowcount:
            report.refused[table] += dropped
    new.execute(
        """insert or ignore into sessions (owner, id, serial, next_position, last_spoken, title, scope, source, state,
        turns, started_at, ended_at) select owner, session, max(session_serial), max(position) + 1,
        max(ordinal * (text != '')), '', min(scope), '', 'current', 0, min(at), max(at) from turns group by 1, 2"""
    )
    items = "select owner, ordinal from memories union select owner, ordinal from turns"
    new.execute(
        f"""insert into feed (owner, number, ordinal)
        select owner, row_number() over (partition by owner order by ordinal), ordinal from ({items})"""
    )
    held = new.execute("select owner from feed union select owner from entries union select owner from owners")
    for owner in {LOCAL_OWNER, *(each for (each,) in held)}:
        _count(new, owner)


def _count(new: sqlite3.Connection, owner: str) -> None:
    """A new epoch, so that no index or mirror of the damaged record is taken for one of this."""

    def highest(column: str, *tables: str) -> int:
        query = "select coalesce(max({}), 0) from {} where owner = ?"
        return max(int(new.execute(query.format(column, each), (owner,)).fetchone()[0]) for each in tables)

    counters = (
        highest("number", "feed"),
        highest("ordinal", "owners", "feed"),
        highest("serial", "owners", "sessions", "operations", "undo_rows", "nights"),
        max(highest("erasure", "owners"), highest("1", "tombstones")),
    )
    statement = "replace into owners (owner, epoch, feed, ordinal, serial, erasure) values (?, ?, ?, ?, ?, ?)"
    new.execute(statement, (owner, new_id("e"), *counters))
