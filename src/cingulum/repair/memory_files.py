"""memories/. What a machine broke is written again from the record; what a person may have typed is only named."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from cingulum.errors import InvalidInput
from cingulum.files import encodings, listing, markdown, reading
from cingulum.files.folder import INDEX, Folder
from cingulum.intake.redaction import redact
from cingulum.records import Memory
from cingulum.repair.findings import ALLOW, REPAIR, Damage, Home, garbling, refusal
from cingulum.store import mirror
from cingulum.store.aside import Aside
from cingulum.store.damage import looking
from cingulum.store.rows import to_memory

_FENCE = b"---"
_REWRITE = f"{REPAIR} sets it aside, and writes it again from the record."
_GONE = f"{REPAIR} writes it again. If you deleted it to forget the memory, run `cingulum files` instead."


def examine(home: Home) -> Iterator[Damage]:
    folder, working = Folder(home.folder / "memories"), home.folder / "working.db"
    tracked = looking.tracked_files(working, home.owner)
    stored = mirror.named(home.store, [row["id"] for row in tracked]) if home.store else {}
    known = {row["path"]: row for row in tracked if row["status"] in ("present", "missing") and row["id"] in stored}
    paths, elsewhere = folder.scan(lambda: None), set()
    for sentence in folder.unreadable:
        yield Damage("files", folder.root, f"cannot be read whole ({sentence.rstrip('.')})", ALLOW)
    for path in sorted(paths):
        row, file = known.get(path), folder.root / path
        if problem := refusal(file):
            yield Damage("files", file, problem, ALLOW)
        elif (page := reading.read(folder, path)) and not (row and page.digest and page.digest == row["digest"]):
            elsewhere.add(markdown.id_in(page.text))
            if row and (problem := _breakage(file.read_bytes(), row, to_memory(stored[row["id"]]))):
                yield Damage("files", file, problem, _REWRITE, partial(_write_again, home, row["id"], file))
            elif problem := _slip(page):
                yield Damage("files", file, problem, "Correct it, and run `cingulum files`. It is never overwritten.")
    for path, row in known.items():
        is_wanted = row["id"] not in elsewhere and stored[row["id"]].state != "forgotten"
        if is_wanted and folder.stamp(path) is None:
            file = folder.root / path
            yield Damage("files", file, "is missing", _GONE, partial(_write_again, home, row["id"], file))
    if (position := looking.files_position(working, home.owner)) and position["listing"] and known:
        yield from _listing(home, folder.root / INDEX, known, stored)


def _breakage(data: bytes, row: Any, memory: Memory) -> str:
    size = int(before) if (before := str(row["stamp"]).partition(":")[0]).isdigit() else 0
    if not data.strip():
        return "is empty" if row["digest"] or size == len(data) else ""
    if (problem := garbling(data, size)) and not garbling(memory.text.encode()):
        return problem
    if data.startswith(_FENCE) and len(data) <= size and not data.endswith(b"\n"):
        _, fence, text = data.partition(b"\n" + _FENCE + b"\n")
        whole = markdown.text_of(memory).strip().encode()
        if _FENCE not in data[len(_FENCE) :] or (fence and text.strip() != whole and whole.startswith(text.strip())):
            return "is cut short"
    return ""


def _slip(page: reading.Page) -> str:
    try:
        page.sheet()
    except InvalidInput as error:
        return f"is not taken in: {redact(str(error)).text}"
    return ""


def _write_again(home: Home, id: str, file: Path, aside: Aside) -> None:
    """The next opening writes it. It is marked first, or its absence would be taken for a wish to forget."""
    with closing(mirror.Mirror(home.folder, home.owner)) as known:
        rows = known.of([id]).values()
        for row in rows:
            row.status, row.problem, row.behind = "absent", "", True
        known.save(rows)
        known.unlist()
    aside.take(file)
    file.parent.mkdir(parents=True, exist_ok=True)


def _listing(home: Home, path: Path, known: Mapping[str, Any], stored: Mapping[str, Any]) -> Iterator[Damage]:
    problem, text = refusal(path, writing=True), ""
    if not problem:
        data = path.read_bytes() if path.exists() else b""
        text = data.decode(errors="replace") if (problem := garbling(data)) else encodings.decode(data)
        lines = {"", *text.splitlines(keepends=True)}
        wanted = [
            listing.line(memory, at)
            for at, row in known.items()
            if (memory := stored[row["id"]]).version == row["version"] and not row["behind"]
        ]
        if not problem and (lacking := sum(line not in lines for line in wanted)):
            problem = f"lacks {lacking:,} of {len(wanted):,} titles" if path.exists() else "is missing"
    if problem:
        remedy = f"{REPAIR} sets it aside, and lists the titles again. Your own lines in it stay."
        yield Damage("files", path, problem, remedy, partial(_relist, home, path, text))


def _relist(home: Home, path: Path, text: str, aside: Aside) -> None:
    lines = text.splitlines(keepends=True)
    own = [each for each in lines if not (each.startswith("- [") or "\ufffd" in each or garbling(each.encode()))]
    with closing(mirror.Mirror(home.folder, home.owner)) as known:
        known.unlist()
    aside.take(path)
    if "".join(own).strip():
        path.write_text("".join(own), "utf-8")
