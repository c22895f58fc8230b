"""What is wrong with an SQLite file: its pages, its tables, each row, and how the rows hang together."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from cingulum.errors import NewerFormat, StorageError
from cingulum.store.damage import values
from cingulum.store.damage.looking import UNREADABLE, complaint, integrity, snapshot
from cingulum.store.formats import APPLICATION_ID, VERSION_TABLE
from cingulum.store.schema import FORMAT, metadata


def _without(table: str, column: str, parent: str, key: str) -> str:
    return f"not exists (select 1 from {parent} p where p.owner = {table}.owner and p.{key} = {table}.{column})"


# The schema declares no foreign keys, so these stand in for them: a table, and the rows of it that lead nowhere.
DANGLING = {
    "links": " or ".join(_without("links", end, "memories", "ordinal") for end in ("source", "target")),
    "mentions": _without("mentions", "ordinal", "memories", "ordinal"),
}
UNVERSIONED = """not exists (select 1 from versions v where v.owner = memories.owner and v.ordinal = memories.ordinal
    and v.version = memories.version and v.id = memories.id and v.title = memories.title and v.body = memories.body)"""
_SHOWN = "(select count(*) from turns t where t.owner = s.owner and t.session = s.id and t.state != 'forgotten')"
_HIGHEST = "(select coalesce(max({}), 0) from {} t where t.owner = o.owner)"
_RULES = {
    **{f"{table} of memories that are not there": f"{table} where {rule}" for table, rule in DANGLING.items()},
    "versions of no memory": f"versions where {_without('versions', 'ordinal', 'memories', 'ordinal')}",
    "memories that differ from their last version": f"memories where {UNVERSIONED}",
    "turns without a session": f"turns where {_without('turns', 'session', 'sessions', 'id')}",
    "sessions with a wrong count of turns": f"sessions s where state = 'current' and turns != {_SHOWN}",
    **{
        f"{table} without an owner": f"{table} where owner not in (select owner from owners)"
        for table in ("memories", "turns")
    },
    "counters that are behind their rows": f"""owners o where ordinal < {_HIGHEST.format("ordinal", "memories")}
        or ordinal < {_HIGHEST.format("ordinal", "turns")} or ordinal < {_HIGHEST.format("ordinal", "feed")}""",
    "change feeds with gaps": f"""owners o where feed != {_HIGHEST.format("number", "feed")}
        or feed != (select count(*) from feed t where t.owner = o.owner)""",
}
# The columns of working.db that hold JSON.
_JSON = {"session_states": ("state",), "files": ("links", "loose")}


def of_record(path: Path) -> list[str]:
    """Each fault, worded to follow the file's name. It raises for a file that is sound and not for us to judge."""
    try:
        with snapshot(path) as connection:
            if fault := integrity(connection):
                return [fault]
            names = {name for (name,) in connection.execute("select name from sqlite_master")}
            stamp = [connection.execute(f"pragma {name}").fetchone()[0] for name in ("application_id", "user_version")]
            if names and stamp[0] != APPLICATION_ID and VERSION_TABLE not in names:
                raise StorageError("is another program's database, not a brain")
            if VERSION_TABLE not in names:
                return ["holds no tables"] if not names else ["has lost its format number"]
            written = connection.execute(f"select version_num from {VERSION_TABLE}").fetchall()
            if written != [(str(stamp[1]),)] or stamp[0] != APPLICATION_ID:
                return ["has a garbled format number"]
            if stamp[1] > FORMAT:
                raise NewerFormat(f"has format {stamp[1]}, newer than this version's {FORMAT}")
            return list(_faults(connection, names)) if stamp[1] == FORMAT else []
    except UNREADABLE as error:
        return [complaint(error)]


def _faults(connection: sqlite3.Connection, names: set[str]) -> Iterator[str]:
    wanted = {*metadata.tables, *(str(index.name) for table in metadata.tables.values() for index in table.indexes)}
    if lacking := sorted(wanted - names):
        yield f"lacks {', '.join(lacking)}"
        return
    for table in metadata.tables.values():
        bad = Counter(values.bad_column(table, row) for row in connection.execute(values.every_row(table)))
        yield from (f"has impossible values in {table.name}.{name} ({count:,})" for name, count in bad.items() if name)
    for what, rows in _RULES.items():
        if count := connection.execute(f"select count(*) from {rows}").fetchone()[0]:
            yield f"has {what} ({count:,})"


def of_losable(path: Path) -> str:
    """The first fault of working.db or logs.db, or ""."""
    try:
        with snapshot(path) as connection:
            if fault := integrity(connection):
                return fault
            connection.row_factory = sqlite3.Row
            for name, definition in connection.execute("select name, sql from sqlite_master where type = 'table'"):
                if not definition.isascii():
                    return "has a garbled table"
                for row in connection.execute(f'select * from "{name}"'):
                    is_garbled = any(isinstance(each, str) and values.NOT_TEXT.search(each) for each in row)
                    if is_garbled or not all(values.is_json(row[column]) for column in _JSON.get(name, ())):
                        return f"has impossible values in {name}"
    except (*UNREADABLE, IndexError) as error:
        return complaint(error)
    return ""
