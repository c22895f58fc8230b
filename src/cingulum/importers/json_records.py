"""Streams the records of a JSON or JSON Lines file, reporting the broken ones."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cingulum.importers.json_scanner import Scanner
from cingulum.importers.limits import MAX_RECORD_CHARACTERS, MAX_RECORD_VALUES, TOO_LARGE, TOO_MANY_VALUES, BadRecord
from cingulum.importers.reading import Reading, Record
from cingulum.importers.values import as_dict, as_list, plain_name
from cingulum.records import Problem

# The fields, in their plain spelling, that hold a conversation's messages or a file's records.
MESSAGE_LISTS = ("messages", "turns", "conversation", "history", "chathistory", "chat", "dialogue", "transcript")
_GENERIC_LISTS = ("data", "items", "records", "rows", "results")
RECORD_LISTS = ("conversations", "sessions", "chats", "threads", "memories", "entities", "relations", *_GENERIC_LISTS)

_OPENING_CHARACTERS = 16_384
_CUT = "not valid JSON: the file is cut short"
_KEY = re.compile(r'"([\w-]{1,80})"\s*:')
_NEXT_OBJECT = re.compile(r",\s{0,100}(?=\{)")


@dataclass(frozen=True, slots=True)
class LongArray:
    """An array in a file's outer object. It may be most of the file, so it is read only when asked for."""

    reading: Reading
    offset: int

    def __iter__(self) -> Iterator[Record | Problem]:
        with self.reading.text() as text:
            scanner = Scanner(text)
            scanner.skip_to(self.offset)
            yield from _array(scanner, self.reading)


def is_array(value: object) -> bool:
    return isinstance(value, list | LongArray)


def elements(array: object, line: int) -> Iterator[Record | Problem]:
    """The elements of a list or LongArray that lies in the record at `line`."""
    return iter(array) if isinstance(array, LongArray) else (Record(value, line) for value in as_list(array))


def json_records(reading: Reading) -> Iterator[Record | Problem]:
    """The elements of an outer array, an outer object as one record, or each value in a run of values."""
    with reading.text(preview=True) as text:
        scanner = Scanner(text)
        opener = scanner.peek()
        is_document = not _is_json_lines(scanner.ahead(_OPENING_CHARACTERS))
        if is_document and opener == "{":
            yield from _outer_object(scanner, reading)
        resume = scanner.offset if scanner.peek() else None
    if resume is None:
        return
    with reading.text() as text:
        scanner = Scanner(text)
        scanner.skip_to(resume)
        if is_document and opener == "[":
            yield from _array(scanner, reading)
        yield from _values(scanner, reading)


def _is_json_lines(opening: str) -> bool:
    first, second, *_ = [*(line.rstrip() for line in opening.split("\n") if line.strip()), "", ""]
    opens_array = first.endswith("[") or (first.endswith(",") and second.endswith((",", "]")))
    return second.startswith("{") and not opens_array and not (first.startswith("[") and first.endswith(","))


def _values(scanner: Scanner, reading: Reading) -> Iterator[Record | Problem]:
    while scanner.peek():
        if scanner.take(","):
            continue
        line = scanner.line
        try:
            yield Record(scanner.value(), line)
        except BadRecord as error:
            yield reading.problem(line, str(error))
            # A value that is laid out over many lines has only its opening brace on the first.
            indent = (scanner.indent or "") if scanner.ahead(2) in ("{\n", "[\n") else None
            scanner.skip_past(re.compile(r"\n" if indent is None else rf"\n{indent}(?=[^\s}}\]])"))


def _array(scanner: Scanner, reading: Reading) -> Iterator[Record | Problem]:
    scanner.take("[")
    known_keys: set[str] = set()
    reported = False
    while not scanner.take("]"):
        if not scanner.peek():
            if not reported:
                yield reading.problem(scanner.line, _CUT)
            return
        if scanner.take(","):
            continue
        line = scanner.line
        try:
            value = scanner.value()
        except BadRecord as error:
            _skip_element(scanner, known_keys)
            yield reading.problem(line, str(error) if scanner.peek() else f"{error}; no later record was found")
            reported = True
        else:
            known_keys, reported = set(as_dict(value)) or known_keys, False
            yield Record(value, line)


def _skip_element(scanner: Scanner, known_keys: set[str]) -> None:
    """Find the next element. Brackets and quotes cannot be counted, since one of them may be what is missing."""
    if (indent := scanner.indent) is not None:
        outer = max(0, len(indent) - 1)
        scanner.skip_past(re.compile(rf"\n{indent}(?=[^\s}}\]])|\n[ \t]{{0,{outer}}}(?=\])"))
        return
    # All on one line: take the next object that has the keys of the earlier elements, or of the broken one.
    opening_keys = set(_KEY.findall(scanner.ahead(_OPENING_CHARACTERS))[:2])
    while scanner.skip_past(_NEXT_OBJECT):
        with suppress(BadRecord):
            keys = set(scanner.preview()[0])
            if len(keys & known_keys) * 2 >= len(keys | known_keys) if known_keys else opening_keys <= keys:
                return


def _outer_object(scanner: Scanner, reading: Reading) -> Iterator[Record | Problem]:
    """Read the fields around the long arrays first, since a conversation's id may follow its messages."""
    line, held = scanner.line, 0
    fields: dict[str, Any] = {}
    scanner.take("{")
    try:
        while not scanner.take("}"):
            if scanner.take(","):
                continue
            name = scanner.value()
            if not isinstance(name, str) or not scanner.take(":"):
                raise BadRecord("not valid JSON: expecting a field's name and a colon" if scanner.peek() else _CUT)
            if scanner.peek() == "[" and plain_name(name) in (*MESSAGE_LISTS, *RECORD_LISTS):
                array, problem, holds_records = LongArray(reading, scanner.offset), None, False
                for element in _array(scanner, reading):
                    problem = element if isinstance(element, Problem) else problem
                    holds_records = holds_records or isinstance(element, Record)
                # Its problems are reported when it is read, but one with no sound record never is.
                if problem and not holds_records:
                    yield problem
                else:
                    fields[name] = array
                if not scanner.peek():
                    break
            else:
                start, fields[name] = scanner.offset, scanner.value()
                if (held := held + len(name) + scanner.offset - start) > MAX_RECORD_CHARACTERS:
                    raise BadRecord(TOO_LARGE)
                if len(fields) > MAX_RECORD_VALUES:
                    raise BadRecord(TOO_MANY_VALUES)
    except BadRecord as error:
        yield reading.problem(scanner.line, str(error))
        scanner.skip_past(re.compile(r"\n(?=\{)"))
        if not any(isinstance(field, LongArray) for field in fields.values()):
            return
    yield Record(fields, line)
