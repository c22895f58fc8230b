"""Works out a file's format from its content, and hands it to that format's reader."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from cingulum.importers import selection
from cingulum.importers.formats.chat import PlainChat
from cingulum.importers.formats.chatgpt import ChatGpt
from cingulum.importers.formats.claude_ai import ClaudeAi
from cingulum.importers.formats.claude_code import ClaudeCode
from cingulum.importers.formats.codex import Codex
from cingulum.importers.formats.hermes import Hermes, database_records
from cingulum.importers.formats.mcp_memory import McpMemory
from cingulum.importers.formats.mem0 import Mem0
from cingulum.importers.formats.note_files import read_notes
from cingulum.importers.formats.openclaw import OpenClaw
from cingulum.importers.formats.parcel import Parcel
from cingulum.importers.formats.shelf import Shelf
from cingulum.importers.items import Item
from cingulum.importers.json_records import RECORD_LISTS, elements, is_array, json_records
from cingulum.importers.limits import Unrecognised
from cingulum.importers.reading import Format, Reading, Record
from cingulum.importers.table_records import find_header, table_records
from cingulum.importers.values import plain_fields
from cingulum.records import Problem

# The most particular first: nearly every format would also pass for plain chat.
_FORMATS: tuple[type[Format], ...] = (
    *(Parcel, Shelf, Codex, OpenClaw, ClaudeCode, ChatGpt, ClaudeAi),
    *(McpMemory, Mem0, Hermes, PlainChat),
)
_RECORDS_TRIED = 200
_OPENING_CHARACTERS = 16_384
_JSON_OPENING = re.compile(r'[\s\ufeff]*+(\[\s*+){0,2}\{\s*+"')
_SQLITE = b"SQLite format 3\0"


def read_items(reading: Reading) -> Iterator[Item]:
    with reading.entry.open() as file:
        is_database = file.read(len(_SQLITE)) == _SQLITE
    if is_database:
        yield from _read_records(reading, database_records(reading))
        return
    with reading.text(preview=True) as text:
        opening = text.read(_OPENING_CHARACTERS)
    suffix = selection.format_suffix(reading.entry.path)
    if not opening.strip() and len(opening) < _OPENING_CHARACTERS:
        if reading.named:
            raise Unrecognised("is empty")
    elif _JSON_OPENING.match(opening):
        yield from _read_records(reading, json_records(reading))
    elif suffix not in selection.MARKDOWN_SUFFIXES and (header := find_header(opening)):
        yield from _read_records(reading, table_records(reading, header))
    elif suffix in selection.JSON_SUFFIXES:
        yield from _read_records(reading, json_records(reading))
    elif suffix in selection.TABLE_SUFFIXES:
        raise Unrecognised("has no header row with a speaker column (such as role) and a text column (such as content)")
    elif suffix in selection.NOTE_SUFFIXES or not suffix:
        yield from read_notes(reading)
    else:
        raise Unrecognised("is not JSON, JSON Lines or a table of messages; to import it as notes, name it .txt or .md")


def _read_records(reading: Reading, records: Iterator[Record | Problem]) -> Iterator[Item]:
    records = _unwrapped(records)
    tried: list[Record | Problem] = []
    for record in islice(records, _RECORDS_TRIED):
        tried.append(record)
        if isinstance(record, Record) and (found := _format_of(record)):
            reader = found(reading)
            yield from reading.each(chain(tried, records), reader.read)
            yield from reader.finish()
            return
    problems = [record for record in tried if isinstance(record, Problem)]
    yield from problems
    if len(problems) < len(tried) or len(tried) == _RECORDS_TRIED:
        raise Unrecognised("is in no known format: it holds no memories, and no messages with a speaker and a text")
    if not tried and reading.named:
        raise Unrecognised("holds no records")


def _format_of(record: Record) -> type[Format] | None:
    return next((candidate for candidate in _FORMATS if candidate.recognises(record.value)), None)


def _unwrapped(records: Iterator[Record | Problem]) -> Iterator[Record | Problem]:
    """Open wrappers such as {"results": […]}, which only hold the records."""
    for record in records:
        fields = plain_fields(record.value) if isinstance(record, Record) else {}
        arrays = [fields[name] for name in RECORD_LISTS if is_array(fields.get(name))]
        if isinstance(record, Record) and arrays and not _format_of(record):
            for array in arrays:
                yield from _unwrapped(elements(array, record.line))
        else:
            yield record
