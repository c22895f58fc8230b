"""Streams the rows of a CSV or TSV file as records, named by its header."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from cingulum.importers.decoding import lines
from cingulum.importers.limits import MAX_RECORD_CHARACTERS
from cingulum.importers.messages import SPEAKER_FIELDS, TEXT_FIELDS, exchange_fields
from cingulum.importers.reading import Reading, Record
from cingulum.importers.values import plain_name
from cingulum.records import Problem

_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 30
_LONGEST_HEADER = 10_000


@dataclass(frozen=True, slots=True)
class Header:
    line: int
    names: list[str]
    delimiter: str
    padded: bool


def find_header(opening: str) -> Header | None:
    """The first line that names the columns of messages or of memories. A title may stand above it."""
    for number, line in enumerate(opening.split("\n")[:_LINES_ABOVE_HEADER], 1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True), [])
            names = _names(cells)
            has_messages = {*names} & {*SPEAKER_FIELDS, "type"} and {*names} & {*TEXT_FIELDS}
            if has_messages or exchange_fields(names) or {"id", "memory"} <= {*names}:
                return Header(number, names, delimiter, padded=f"{delimiter} " in line)
    return None


def table_records(reading: Reading, header: Header) -> Iterator[Record | Problem]:
    width = len(header.names)
    with reading.text() as text:
        for line, cells in _rows(lines(text), header):
            if cells is None:
                yield reading.problem(line, "a quotation mark in this row is not closed or not doubled")
            elif "".join(cells).strip() in ("", "```") or _names(cells) == header.names:
                continue
            elif not "".join(cells[width:]).strip():
                yield Record(dict(zip(header.names, cells, strict=False)), line)
            elif header.names[-1] in TEXT_FIELDS:
                # Typed by hand, with no quotes around a text that holds the delimiter.
                rest = (header.delimiter + " " * header.padded).join(cells[width - 1 :])
                yield Record(dict(zip(header.names, [*cells[: width - 1], rest], strict=True)), line)
            else:
                yield reading.problem(line, f"the row has {len(cells)} cells, but the header has {width}")


def _names(cells: list[str]) -> list[str]:
    names = [plain_name(cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _rows(source: Iterator[str], header: Header) -> Iterator[tuple[int, list[str] | None]]:
    """Each row and its first line; None for a broken row. Lines that its open quote swallowed are read again."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    again: deque[str] = deque()
    used: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, ""):
            used.append(line)
            yield re.sub(r'" +$', '"', line)

    for _ in range(header.line):
        next(source, "")
    number = header.line + 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=header.delimiter, skipinitialspace=header.padded, strict=True):
                yield number, cells
                number += len(used)
                used.clear()
            return
        except csv.Error:
            # Tab-separated files often quote nothing, so a quotation mark there is only text.
            cells = used[0].rstrip("\n").split("\t")
            yield number, cells if header.delimiter == "\t" and len(cells) == len(header.names) else None
            number += 1
            again.extendleft(reversed(used[1:]))
            used.clear()
