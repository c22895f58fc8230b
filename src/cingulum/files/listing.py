"""INDEX.md, the list of titles. New lines go at its end and the rest keep their places, so diffs stay small."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote

from cingulum.files import encodings
from cingulum.files.context import Context
from cingulum.files.folder import INDEX, Changed, Folder
from cingulum.files.markdown import one_line
from cingulum.store import mirror

HEADER = "# Memories\n\n"
_ENTRY = re.compile(r"- \[.*\]\(([^\s():]+\.(?:md|markdown))\)(?: \(\w+\))?\s*", re.IGNORECASE)
# What is left of a last line whose appending was cut short.
_TORN = re.compile(rb"- \[(?:\\.?|[^\\\]])*+(?:\](?:\([^\s():]*(?:\.md\) \(\w*)?)?)?")
_CONFLICT_MARKER = re.compile(r"[<=>|]{7}(?: |$)")


def line(memory: Any, path: str) -> str:
    """Agents read the list, so it holds nothing that is in quarantine."""
    if memory.standing == "quarantined":
        return ""
    label = re.sub(r"[\\\[\]<]", r"\\\g<0>", one_line(memory.title))
    return f"- [{label}]({quote(path)}){'' if memory.state == 'current' else f' ({memory.state})'}\n"


def append(folder: Folder, lines: Sequence[str]) -> bool:
    """False if the list must be written anew instead."""
    path = folder.root / INDEX
    with suppress(OSError), path.open("r+b") as file:
        if not path.is_symlink() and file.seek(-2, os.SEEK_END) and (end := file.read()).endswith(b"\n"):
            file.write(encodings.encode_like("".join(lines), end))
            return True
    return False


def rewrite(context: Context) -> None:
    with context.turn():
        if not (position := context.mirror.position()) or not context.folder.has(""):
            return
        paths = {row.id: row.path for row in context.mirror.summary() if row.status != "absent"}
        wanted = {
            paths[id]: line(memory, paths[id])
            for id, memory in mirror.headlines(context.store).items()
            if id in paths and memory.state != "forgotten"
        }
        with suppress(Changed):
            revise(context.folder, lambda path, _: wanted.pop(path, ""), lambda: "".join(wanted.values()))
            context.mirror.save(position=position._replace(listing=True))


def revise(folder: Folder, entry: Callable[[str, str], str], more: Callable[[], str] = str) -> None:
    """Replace each entry by what `entry` makes of its path and line, and add `more`. The user's own lines stay."""
    stamp, path = folder.stamp(INDEX), folder.root / INDEX
    old = path.read_bytes() if stamp and not path.is_symlink() else b""
    whole = old.removesuffix(last) if _TORN.fullmatch(last := old.rpartition(b"\n")[2]) else old
    try:
        text = encodings.decode(whole).removesuffix("\n") if whole else HEADER.removesuffix("\n")
    except ValueError:
        text = HEADER.removesuffix("\n")
    lines = [
        entry(unquote(match[1]), f"{each}\n") if (match := _ENTRY.fullmatch(each)) else f"{each}\n"
        for each in text.split("\n")
        if not _CONFLICT_MARKER.match(each)
    ]
    if (data := encodings.encode_like("".join(lines) + more(), old)) != old:
        folder.write(INDEX, data, stamp)
