"""After an erase: take every trace of the memories out of the folder, whatever is or is not known of it."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from cingulum.errors import InvalidInput
from cingulum.files import encodings, folder, listing, markdown
from cingulum.files.context import Context
from cingulum.files.folder import DRAFT, INDEX, MAX_FILE_BYTES, Changed
from cingulum.store import mirror


def sweep(context: Context, ids: Collection[str]) -> list[str]:
    """Names the files that still hold something. The caller has the turn."""
    if not (erased := mirror.erased(context.store, ids)):
        return []
    mention = re.compile("|".join(rf"\b{re.escape(id)}\b" for id in erased))
    rows = context.mirror.of(erased)
    left = [f"memories/{folder.top(row.path)}, wherever it went" for row in rows.values() if row.status == "missing"]
    own = {row.path for row in rows.values() if row.status == "present"}
    paths = set(_every_file(context.folder.root))
    for path in sorted(paths):
        try:
            # A draft that a crash left may be cut off before its id, or be a draft of the list.
            if path in own or Path(path).name == DRAFT or _clean(context, path, erased, mention):
                context.folder.remove(path)
                own.add(path)
        except (OSError, InvalidInput, Changed):
            left.append(f"memories/{path}")
    context.mirror.drop([*erased, *(f"/{path}" for path in own)])
    _forget_entries(context, mention)
    # The list may be behind, and name an erased memory by a path that it has left.
    listed = paths - own | {row.path for row in context.mirror.in_status("missing")}
    try:
        if context.folder.stamp(INDEX):
            listing.revise(context.folder, lambda path, line: line if path in listed else "")
    except (OSError, InvalidInput, Changed):
        left.append(f"memories/{INDEX}")
    return list(dict.fromkeys(left))


def _every_file(root: Path) -> Iterator[str]:
    """Editors' backups and Obsidian's trash too, but not git's history."""
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name != ".git"]
        prefix = Path(parent).relative_to(root).as_posix()
        yield from (name if prefix == "." else f"{prefix}/{name}" for name in names)


def _clean(context: Context, path: str, erased: Collection[str], mention: re.Pattern[str]) -> bool:
    """Whether the file is a copy of an erased memory. Any other loses its links to them, or raises if it cannot."""
    file = context.folder.root / path
    if path == INDEX or file.is_symlink() or not file.is_file() or file.stat().st_size > MAX_FILE_BYTES:
        return False
    data, stamp = context.folder.read(path)
    if not mention.search(data.replace(b"\0", b"").decode("latin-1")):
        return False
    text = encodings.decode(data)
    if markdown.id_in(text) in erased:
        return True
    if not folder.is_note(path) or markdown.conflicts(text):
        raise InvalidInput("it is not ours to rewrite")
    sheet = markdown.read(text)
    if (revised := sheet.unlinked(erased)) != text:
        context.folder.write(path, encodings.encode_like(revised, data), stamp)
    return False


def _forget_entries(context: Context, mention: re.Pattern[str]) -> None:
    rows = [row for row in context.mirror.having("loose") if any(mention.search(text) for _, text in row.loose)]
    for row in rows:
        row.loose = [each for each in row.loose if not mention.search(each[1])]
    context.mirror.save(rows)
