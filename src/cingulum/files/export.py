"""Writes a brain's contents as a folder that people can read and `import` takes back."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import TextIO

from cingulum.files import listing, markdown, wikilinks
from cingulum.files.core import IDENTITY, Core, file_of
from cingulum.records import Session, StoredTurn
from cingulum.reports import Exported
from cingulum.store import carried, catalogue, entries, links, memories, mirror, shelf
from cingulum.store.carried import Carried
from cingulum.store.rows import to_memory
from cingulum.store.store import Store

# It rises when an older version would misread an export. The first line of each of the two files gives it.
EXPORT_FORMAT = 1
SHELF, RECORD = "shelf.jsonl", "record.jsonl"
# The field that says what each of their lines is.
SHELF_MARK = "cingulum"
_MARKS = {kind: mark for mark, kind in carried.MARKS.items()}


def write_export(folder: Path, store: Store, core: Core, skills: Iterable[Carried], *, served: bool) -> Exported:
    """Write into a folder that is `filling`. A `served` brain keeps the server's own folders to itself."""
    talks = ((each, shelf.read(store, each.id, forgotten=True)) for each in shelf.newest(store, forgotten=True)[::-1])
    (folder / "memories").mkdir()
    documents = {f"core/{name}.md": text for name, text in core.documents().items()}
    write_core(folder, {file_of(IDENTITY): core.identity(), **documents})
    with _lines(folder / RECORD) as record:
        written = _write_memories(folder / "memories", store, record)
        _carry(record, chain(carried.rest(store), skills))
    return Exported(written, _write_shelf(folder / SHELF, talks, store, served))


def write_core(folder: Path, texts: Mapping[str, str]) -> None:
    """The identity and the core documents, by path. A file that is there stays, as it takes precedence in a brain."""
    for name, text in texts.items():
        if text and not (path := folder / name).exists():
            path.parent.mkdir(exist_ok=True)
            with _create(path) as file:
                file.write(f"{text}\n")


def _write_memories(folder: Path, store: Store, record: TextIO) -> int:
    written = 0
    with _create(folder / "INDEX.md") as index:
        index.write(listing.HEADER)
        for page in memories.every(store):
            outgoing = links.outgoing(store, list(page))
            targets = mirror.named(store, {link.target for some in outgoing.values() for link in some})
            stems = {id: markdown.slug(to_memory(row)) for id, row in targets.items()}
            for ordinal, memory in page.items():
                name = f"{memory.about}/{markdown.slug(memory)}.md"
                (folder / memory.about).mkdir(exist_ok=True)
                with _create(folder / name) as file:
                    file.write(markdown.render(memory, wikilinks.written(outgoing.get(ordinal, []), stems)))
                index.write(listing.line(memory, name))
                written += 1
            _carry(record, carried.pasts(store, page))
    return written


def _carry(record: TextIO, some: Iterable[Carried]) -> None:
    record.writelines(_line(_MARKS[type(each)], each) for each in some)


def _write_shelf(path: Path, shelf: Iterable[tuple[Session, Iterable[StoredTurn]]], store: Store, served: bool) -> int:
    written = 0
    with _lines(path) as file:
        for alias, scope in catalogue.known_aliases(store).items():
            file.write(json.dumps({SHELF_MARK: "project", "id": alias, "scope": scope}) + "\n")
        for session, turns in shelf:
            file.write(_line("session", session))
            for turn in turns:
                file.write(_line("turn", turn))
                written += 1
        for row in entries.every(store):
            fields = {**row._asdict(), "at": row.at.isoformat(), "data": json.loads(row.data)}
            del fields["owner"]
            if served and row.kind == "routine":
                fields["data"]["folder"] = ""
            file.write(json.dumps({SHELF_MARK: "entry", **fields}, ensure_ascii=False) + "\n")
    return written


def _line(mark: str, record: Session | StoredTurn | Carried) -> str:
    return json.dumps({SHELF_MARK: mark, **asdict(record)}, ensure_ascii=False, default=datetime.isoformat) + "\n"


@contextmanager
def _lines(path: Path) -> Iterator[TextIO]:
    """The last line shows that no copy has cut the file short."""
    with _create(path) as file:
        file.write(json.dumps({SHELF_MARK: "export", "format": EXPORT_FORMAT}) + "\n")
        yield file
        file.write(json.dumps({SHELF_MARK: "end"}) + "\n")


def _create(path: Path) -> TextIO:
    return path.open("x", encoding="utf-8", newline="\n")
