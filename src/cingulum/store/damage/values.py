"""Whether one row holds what we could have written. SQLite has no checksums, and reads changed bytes without a word."""

import json
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, get_args

from sqlalchemy import Boolean, Column, Float, Integer, LargeBinary, Table

from cingulum.records import About, Kind, LinkType, Origin, Standing, State, ToolCall, ToolResult
from cingulum.store.rows import fingerprint
from cingulum.store.schema import Instant

# The index keeps a row for every ordinal up to the highest, so a wild one would fill the disk.
MAX_ORDINAL = 1 << 28
# The years 1 to 9999, in microseconds.
_INSTANTS = range(-62_135_596_800 * 10**6, 253_402_300_800 * 10**6)
_DAY_SECONDS = 86_400
# Bytes that are not UTF-8, and the zeros that the write gate never lets in and a lost sector leaves.
NOT_TEXT = re.compile("[\0\udc80-\udcff]")

Test = Callable[[Any], object]


def is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, TypeError, RecursionError):
        return False
    return True


def _are_tools(text: str) -> bool:
    try:
        if text:
            tools = json.loads(text)
            for kind, name in ((ToolCall, "calls"), (ToolResult, "results")):
                for each in tools[name]:
                    kind(**each)
    except (ValueError, TypeError, KeyError):
        return False
    return True


def _one_of(choices: Any) -> Test:
    return get_args(choices).__contains__


_MEMORY = {"kind": Kind, "about": About, "origin": Origin, "standing": Standing, "state": State}
_MEANINGS: dict[str, Test] = {
    **{f"{table}.{name}": _one_of(each) for table in ("memories", "versions") for name, each in _MEMORY.items()},
    **{f"{table}.ordinal": range(MAX_ORDINAL).__contains__ for table in ("owners", "memories", "versions", "turns")},
    **dict.fromkeys(("entries.data", "faculty_states.state", "nights.report", "nights.remarks"), is_json),
    **dict.fromkeys(("undo_rows.key", "undo_rows.before", "undo_rows.after"), is_json),
    "links.type": _one_of(LinkType),
    "turns.state": _one_of(State),
    "turns.tools": _are_tools,
    "turns.utc_offset": lambda seconds: abs(seconds) < _DAY_SECONDS,
}


def _of_its_type(column: Column[Any]) -> Test:
    if isinstance(column.type, Instant):
        return lambda value: isinstance(value, int) and value in _INSTANTS
    if isinstance(column.type, Boolean):
        return lambda value: value in (0, 1)
    for kind, held in ((Integer, int), (Float, int | float), (LargeBinary, bytes)):
        if isinstance(column.type, kind):
            return lambda value: isinstance(value, held)
    return lambda value: isinstance(value, str) and not NOT_TEXT.search(value)


@cache
def _tests(table: Table) -> list[tuple[str, bool, Test, Test | None]]:
    return [
        (each.name, bool(each.nullable), _of_its_type(each), _MEANINGS.get(f"{table.name}.{each.name}"))
        for each in table.columns
    ]


def bad_column(table: Table, row: Sequence[Any]) -> str:
    """The first column whose value is impossible, or "". The row has the table's columns in order."""
    for value, (name, may_be_null, is_typed, is_meant) in zip(row, _tests(table), strict=True):
        if not (may_be_null if value is None else is_typed(value) and (is_meant is None or is_meant(value))):
            return name
    if table.name in ("memories", "turns"):
        values = dict(zip(table.columns.keys(), row, strict=True))
        if table.name == "turns":
            return "" if 0 <= values["previous"] < values["ordinal"] else "previous"
        if values["fingerprint"] != fingerprint(values["title"], values["body"]):
            return "title or body"
    return ""


def every_row(table: Table) -> str:
    columns = ", ".join(f'"{table.name}"."{name}"' for name in table.columns.keys())  # noqa: SIM118
    return f'select {columns} from "{table.name}" not indexed'
