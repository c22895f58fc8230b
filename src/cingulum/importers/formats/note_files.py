"""Markdown and text files: plain notes, Claude Code's and Hermes's memory files, and Cingulum's own."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import Any

from cingulum.errors import InvalidInput
from cingulum.files import front_matter, markdown
from cingulum.importers.decoding import lines, without_marks
from cingulum.importers.items import Item, Links, Note, Place
from cingulum.importers.json_records import json_records
from cingulum.importers.limits import BadFile, BadRecord, Unrecognised
from cingulum.importers.notes import split_notes, state
from cingulum.importers.reading import Reading, Record
from cingulum.importers.times import Clock, aware
from cingulum.importers.values import as_dict, first_text
from cingulum.records import MAX_BODY_BYTES, About

# Enough to hold the whole of any file that is one memory.
_OPENING_CHARACTERS = 8 * MAX_BODY_BYTES
_CLAUDE_TYPES: dict[str, About] = {
    "user": "user",
    "feedback": "workstyle",
    "project": "project",
    "reference": "reference",
}
_INDEX_FILES = ("MEMORY.md", "INDEX.md")
_INDEX_LINE = re.compile(r"\s*[-*] \[.*\]\([^():]*\.md\)")
_DAY_IN_NAME = re.compile(r"(19|20)\d\d-(0[1-9]|1[0-2])-[0-3]\d")
_HERMES_SEPARATOR = "§"
_RECORDS_SEARCHED = 50


def read_notes(reading: Reading) -> Iterator[Item]:
    with reading.text() as text:
        rest = lines(text)
        opening = without_marks(text.read(_OPENING_CHARACTERS)) + next(rest, "")
        try:
            fields, body = front_matter.split_leniently(opening)
            if markdown.is_memory(fields):
                yield from _own(markdown.read(opening))
            else:
                first_line = opening.count("\n") - body.count("\n") + 1
                yield from _notes(reading, fields | as_dict(fields.get("metadata")), body, rest, first_line)
        except (InvalidInput, BadRecord) as error:
            yield reading.problem(1, str(error))


def _own(sheet: markdown.Sheet) -> Iterator[Item]:
    yield (memory := sheet.memory())
    if links := tuple(entry.to(entry.id) for entry in sheet.entries if entry.id):
        yield Links(memory.id, links)


def _notes(reading: Reading, fields: Mapping[str, Any], body: str, rest: Iterator[str], line: int) -> Iterator[Item]:
    path = reading.entry.path
    in_name = _DAY_IN_NAME.search(path.name)
    written = first_text(fields, "modified", "updated", "date", "created") or (in_name and in_name[0])
    at = yield from reading.time(written, line=1)
    template = Note("", "", at=aware(at or reading.entry.modified), place=_project_of(reading), line=line)
    if path.name == "USER.md":
        template = replace(template, about="user")
    all_lines = chain(io.StringIO(body), rest)
    about = _CLAUDE_TYPES.get(first_text(fields, "type"))
    if about and (title := first_text(fields, "description", "name")):
        template = replace(template, about=about, kind="rule" if about == "workstyle" else None)
        yield from state(template, "".join(all_lines), title=title)
    elif re.search(rf"^{_HERMES_SEPARATOR} *$", body, re.MULTILINE):
        yield from _hermes_entries(template, all_lines)
    elif path.name not in _INDEX_FILES:
        yield from split_notes(template, all_lines, subject=first_text(fields, "title", "description"))
    elif _has_own_text(body):
        # An index's links repeat the files beside it. Anything else was written only here.
        yield from split_notes(template, ("" if _INDEX_LINE.match(text) else text for text in all_lines))
    elif reading.named:
        raise Unrecognised("is only an index of other files; import the folder that holds it")


def _has_own_text(index: str) -> bool:
    return any(line.strip() and not line.startswith("#") and not _INDEX_LINE.match(line) for line in index.split("\n"))


def _hermes_entries(template: Note, text: Iterable[str]) -> Iterator[Note]:
    numbered = enumerate(text, template.line or 1)
    for is_separator, group in groupby(numbered, key=lambda pair: pair[1].strip() == _HERMES_SEPARATOR):
        if not is_separator:
            entry = list(group)
            yield from state(replace(template, line=entry[0][0]), "".join(line for _, line in entry))


def _project_of(reading: Reading) -> Place:
    """Claude Code's memory folder lies beside the project's transcripts, and only those name its path."""
    if reading.entry.path.parent.name != "memory":
        return Place()
    for entry in reading.entry.above():
        if entry.path.suffix == ".jsonl":
            # A transcript that cannot be read is reported when it is imported itself.
            with suppress(BadFile, OSError):
                for record in islice(json_records(Reading(entry, "", Clock())), _RECORDS_SEARCHED):
                    if isinstance(record, Record) and (folder := first_text(as_dict(record.value), "cwd")):
                        return Place(folder=folder)
    return Place()
