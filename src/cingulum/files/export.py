"""Writes a brain's contents as a folder that people can read and `import` takes back."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TextIO

from cingulum.errors import InvalidInput, StorageError
from cingulum.files import markdown
from cingulum.records import Memory, Session, StoredTurn

# The field that marks each line of shelf.jsonl as a "project", a "session" or a "turn".
SHELF_MARK = "cingulum"


def write_export(
    folder: Path,
    memories: Iterable[Memory],
    shelf: Iterable[tuple[Session, Iterable[StoredTurn]]],
    projects: Mapping[str, str] | None = None,
) -> tuple[int, int]:
    """Write into a new or empty folder, and return how many memories and turns were written."""
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InvalidInput(f"{folder} is not an empty folder; export into a new or empty one")
        (folder / "memories").mkdir(parents=True)
        return _write_memories(folder / "memories", memories), _write_shelf(
            folder / "shelf.jsonl", shelf, projects or {}
        )
    except OSError as error:
        raise StorageError(f"cannot write the export in {folder}: {error.strerror or error}") from error


def _write_memories(folder: Path, memories: Iterable[Memory]) -> int:
    written = 0
    with _create(folder / "INDEX.md") as index:
        index.write("# Memories\n\n")
        for memory in memories:
            name = f"{memory.about}/{markdown.slug(memory)}.md"
            (folder / memory.about).mkdir(exist_ok=True)
            with _create(folder / name) as file:
                file.write(markdown.render(memory))
            label = re.sub(r"[\\\[\]<]", r"\\\g<0>", markdown.one_line(memory.title))
            state = "" if memory.state == "current" else f" ({memory.state})"
            index.write(f"- [{label}]({name}){state}\n")
            written += 1
    return written


def _write_shelf(path: Path, shelf: Iterable[tuple[Session, Iterable[StoredTurn]]], projects: Mapping[str, str]) -> int:
    written = 0
    with _create(path) as file:
        for alias, scope in projects.items():
            file.write(json.dumps({SHELF_MARK: "project", "id": alias, "scope": scope}) + "\n")
        for session, turns in shelf:
            file.write(_line("session", session))
            for turn in turns:
                file.write(_line("turn", turn))
                written += 1
    return written


def _line(mark: str, record: Session | StoredTurn) -> str:
    return json.dumps({SHELF_MARK: mark, **asdict(record)}, ensure_ascii=False, default=datetime.isoformat) + "\n"


def _create(path: Path) -> TextIO:
    return path.open("x", encoding="utf-8", newline="\n")
