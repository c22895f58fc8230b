"""Streams the rows of a CSV or TSV file as records, named by its header."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from cingulum.importers.decoding import lines
from cingulum.importers.limits import MAX_RECORD_CHARACTERS, MAX_RECORD_VALUES, BadFile
from cingulum.importers.messages import SPEAKER_FIELDS, TEXT_FIELDS, exchange_fields
from cingulum.importers.reading import Reading, Record
from cingulum.importers.times import TIME_FIELDS
from cingulum.importers.values import plain_name
from cingulum.records import Problem

_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 30
_LONGEST_HEADER = 10_000
# How far to look for the end of a broken cell.
_LINES_IN_A_CELL = 200
_READ = (*SPEAKER_FIELDS, *TEXT_FIELDS, *TIME_FIELDS, "memory")
_BAD_QUOTE = "a quotation mark in this row is not closed or not doubled"


@dataclass(frozen=True, slots=True)
class Header:
    line: int
    names: list[str]
    delimiter: str
    padded: bool
    quoted: bool


def find_header(opening: str) -> Header | None:
    """The first line that names the columns of messages or of memories. A title may stand above it."""
    top = opening.split("\n")[:_LINES_ABOVE_HEADER]
    headers = (header for number, line in enumerate(top, 1) if (header := _header(number, line)))
    first, second = next(headers, None), next(headers, None)
    # A title may use the same words. It has another width, and a blank row sets it apart.
    if first and second and len(first.names) != len(second.names):
        between = top[first.line : second.line - 1]
        if between and not "".join(between).strip(f"{_DELIMITERS} "):
            return second
    return first


def _header(number: int, line: str) -> Header | None:
    for delimiter in _DELIMITERS:
        names = _names(next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True), []))
        has_messages = {*names} & {*SPEAKER_FIELDS, "type"} and {*names} & {*TEXT_FIELDS}
        if has_messages or exchange_fields(names) or {"id", "memory"} <= {*names}:
            return Header(number, names, delimiter, padded=f"{delimiter} " in line, quoted='"' in line)
    return None


def table_records(reading: Reading, header: Header) -> Iterator[Record | Problem]:
    width = len(header.names)
    with reading.text() as text:
        for line, cells in _rows(lines(text), header):
            if isinstance(cells, str):
                yield reading.problem(line, cells)
            elif "".join(cells).strip() in ("", "```") or _names(cells) == header.names:
                continue
            elif not "".join(cells[width:]).strip():
                yield Record(_fields(header, cells), line)
            elif header.names[-1] in TEXT_FIELDS:
                # Typed by hand, with no quotes around a text that holds the delimiter.
                rest = (header.delimiter + " " * header.padded).join(cells[width - 1 :])
                yield Record(_fields(header, [*cells[: width - 1], rest]), line)
            else:
                yield reading.problem(line, f"the row has {len(cells)} cells, but the header has {width}")


def _fields(header: Header, cells: list[str]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for name, cell in zip(header.names, cells, strict=False):
        if not fields.get(name):
            fields[name] = cell
        elif cell not in ("", fields[name]) and name in (*_READ, *(exchange_fields(header.names) or ())):
            raise BadFile(f"has two columns named {name}, which differ; rename or delete one")
    return fields


def _names(cells: list[str]) -> list[str]:
    names = [plain_name(cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _rows(source: Iterator[str], header: Header) -> Iterator[tuple[int, list[str] | str]]:
    """Each row, or what is wrong with it, and its first line. Lines that an open quote swallowed are read again."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    again: deque[str] = deque()
    used: list[str] = []
    broke_at, breakage = 0, ""

    def feed() -> Iterator[str]:
        held = 0
        while True:
            # A quote that runs on into lines that broke one row would break this one too.
            if used and number < broke_at:
                raise csv.Error(breakage)
            if used and (held > MAX_RECORD_CHARACTERS or len(used) > MAX_RECORD_VALUES):
                raise csv.Error
            if not (line := again.popleft() if again else next(source, "")):
                return
            held = len(line) + (held if used else 0)
            used.append(line)
            yield re.sub(r'" +$', '"', line)

    for _ in range(header.line):
        next(source, "")
    number = header.line + 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=header.delimiter, skipinitialspace=header.padded, strict=True):
                yield number, _fault(cells, used[-1], header) or cells
                number += len(used)
                used.clear()
            return
        except csv.Error as error:
            # Tab-separated files often quote nothing, so a quotation mark there is only text.
            cells = used[0].rstrip("\n").split("\t")
            broke_at, breakage = max((broke_at, breakage), (number + len(used) - 1, str(error)))
            is_open = "end of data" in str(error)
            again.extendleft(reversed(used[1:]))
            if header.delimiter == "\t" and not header.quoted and len(cells) == len(header.names):
                yield number, cells
            elif is_open and not used[-1].endswith("\n"):
                yield number, f"the file is cut short, or {_BAD_QUOTE}; nothing below it was read"
                return
            else:
                again.extend(islice(source, max(0, _LINES_IN_A_CELL - len(again))))
                rest = _rest_of_cell(used[0], again, header)
                lost = f"; it seems to end on line {number + rest}, and all up to there was left out" if rest else ""
                yield number, (f"the file is cut short, or {_BAD_QUOTE}" if is_open else _BAD_QUOTE) + lost
                for _ in range(rest):
                    again.popleft()
                number += rest
            number += 1
            used.clear()


def _fault(cells: list[str], line: str, header: Header) -> str:
    if line.endswith("\0"):
        return "the file is cut short, and ends in zeros"
    if len(cells) < len(header.names) and not line.endswith("\n") and line.strip(f"{header.delimiter}` "):
        return f"the file is cut short: its last row has {len(cells)} of {len(header.names)} cells"
    return ""


def _rest_of_cell(broken: str, following: deque[str], header: Header) -> int:
    """How many lines still belong to a broken row's cell, and would otherwise pass for rows."""
    if _is_balanced(broken):
        return 0
    for count, line in enumerate(islice(following, _LINES_IN_A_CELL), 1):
        if not (_is_balanced(line) or _is_row_with_a_stray_quote(line, header)):
            before = line.replace('""', "").partition('"')[0].rstrip(" ")
            opens = before.endswith(header.delimiter) or (not before and line.strip() != '"')
            return 0 if opens else count
    return 0


def _is_row_with_a_stray_quote(line: str, header: Header) -> bool:
    """As in `user,a 5" nail`: it has every cell, and its quote neither opens nor closes one."""
    cells = [cell.strip() for cell in line.split(header.delimiter)]
    return len(cells) >= len(header.names) and not any(cell.startswith('"') or cell.endswith('"') for cell in cells)


def _is_balanced(line: str) -> bool:
    return line.replace('\\"', "").count('"') % 2 == 0
