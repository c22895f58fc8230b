"""What must hold of a brain, whatever was done to it. The record is read with SQL of our own."""

import gzip
import re
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import tantivy

import cingulum
from cingulum.files import markdown
from cingulum.files.sync import GITIGNORE
from cingulum.index.columns import Columns
from cingulum.index.rows import TERM
from cingulum.index.vectors import Vectors

State = Counter[tuple[Any, ...]]

# Ids and ordinals differ from run to run, so rows are told by their words. Our own recalls leave gaps.
_ROWS = {
    "memories": "select title, body, state, standing, version, rehearsed_at from memories",
    "versions": "select title, body, state, version from versions",
    "turns": "select session, position, text, state from turns",
    "sessions": "select id, turns, state from sessions",
    "entries": "select kind, state from entries where kind != 'gap'",
    "links": "select a.title, l.type, b.title from links l left join memories a on a.ordinal = l.source "
    "left join memories b on b.ordinal = l.target",
    "owners": "select erasure from owners where erasure",
    "made_up": "select title from made_up",
    "cingulum_format": "select version_num from cingulum_format",
}


def _rows(folder: Path, query: str) -> list[Any]:
    with closing(sqlite3.connect(folder / "brain.db")) as record:
        return record.execute(query).fetchall()


def state(folder: Path) -> State:
    if not (folder / "brain.db").exists():
        return Counter()
    with closing(sqlite3.connect(folder / "brain.db")) as record:
        assert record.execute("pragma integrity_check").fetchall() == [("ok",)]
        tables = {name for (name,) in record.execute("select name from sqlite_master")}
        return Counter((table, *row) for table in tables & _ROWS.keys() for row in record.execute(_ROWS[table]))


def recall_agrees(brain: cingulum.Brain) -> None:
    memories = "select id, title, state from memories where standing != 'quarantined' and kind != 'status'"
    for id, text, its_state in _rows(brain.path, f"{memories} union all select id, text, state from turns"):
        if its_state != "outdated":
            found = brain.recall(text, 3)
            assert not found.degraded, found.degraded
            hit = next((hit for hit in found.hits if hit.id == id), None)
            assert bool(hit) == (its_state == "current"), f"recall is wrong about the {its_state} {text!r}"
    view = brain._desk.index.read(0, embed=False)
    assert not (view.unindexed or view.unembedded), "the index is behind"


def files_agree(folder: Path) -> None:
    rows = _rows(folder, "select id, title, body, state, standing from memories where state != 'forgotten'")
    root = folder / "memories"
    paths = [path for path in root.rglob("*.md") if path.name != "INDEX.md"]
    shown = {path.relative_to(root).as_posix(): markdown.read(path.read_text()).memory() for path in paths}
    in_files = sorted((each.id, each.title, each.body, each.state) for each in shown.values())
    assert in_files == sorted(row[:4] for row in rows), f"the files differ: {set(in_files) ^ {r[:4] for r in rows}}"
    lines = (root / "INDEX.md").read_text().splitlines()[2:]
    listed = sorted(re.sub(r" \(outdated\)$", "", line) for line in lines)
    wanted = sorted(f"- [{each.title}]({path})" for path, each in shown.items() if each.standing != "quarantined")
    assert listed == wanted, f"INDEX.md differs: {Counter(listed) - Counter(wanted)}, {set(wanted) - set(listed)}"
    assert (folder / ".gitignore").read_text() == GITIGNORE, ".gitignore is cut short"


def archives_are_whole(folder: Path) -> None:
    for path in folder.glob("logs/*.gz"):
        lines = gzip.decompress(path.read_bytes()).splitlines()
        assert len(lines) == len(set(lines)), f"{path.name} repeats itself"


def no_copy(folder: Path, word: str) -> None:
    """Not in a file's bytes or name, nor in tantivy's dictionary, nor as codes or vectors that no item owns."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    holding = [str(path) for path in files if word in path.name or word.encode() in path.read_bytes().lower()]
    assert not holding, f"erased words are in {holding}"
    for meta in folder.rglob("meta.json"):
        searcher = tantivy.Index.open(str(meta.parent)).searcher()
        assert not searcher.terms_with_prefix("terms", word[:6]), f"erased words are in the dictionary {meta.parent}"
    for place in folder.glob("index/*/*/columns"):
        rows = Columns(place).rows
        codes = np.count_nonzero(np.fromfile(place / "terms", TERM)["code"])
        assert codes <= rows["terms_count"].sum(), "term codes are left that no item owns"
        for each in place.parent.glob("vectors-*"):
            view = Vectors(each).view()
            owned = view.values[rows["stamp"][view.pieces["ordinal"]] > 0]
            stored = np.count_nonzero(np.fromfile(each / "values", np.int8))
            assert stored == np.count_nonzero(owned), "vectors are left that no item owns"
