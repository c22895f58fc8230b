"""Freezes a brain of this format, for all later versions to open: `PYTHONPATH=tests python -m release.freeze`."""

import argparse
import json
import os
import sqlite3
import sys
import zipfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from release import lived, views

from cingulum.models.embedder import OnnxEmbedder
from cingulum.settings import EmbedderSettings
from cingulum.store.schema import FORMAT

HERE = Path(__file__).parent


def freeze(target):
    embedder = OnnxEmbedder(EmbedderSettings().model)
    with TemporaryDirectory() as scratch:
        brain, export = Path(scratch, "brain"), Path(scratch, "export")
        clock, names = lived.live(brain, embedder)
        with lived.opened(brain, embedder, clock) as opened:
            said = views.said(opened)
            opened.export(export)
            counts = {name: len(rows) for name, rows in views.rows(opened).items()}
        for database in brain.glob("*.db"):
            with closing(sqlite3.connect(database)) as connection:
                connection.execute("vacuum")
        packed = {"brain.zip": _files(brain), "export.zip": _files(export)}
    expected = {"now": clock.now.isoformat(), "names": names, "rows": counts, "said": said}
    text = json.dumps(expected, indent=1, ensure_ascii=False) + "\n"
    for name, data in {**packed["brain.zip"], **packed["export.zip"], "expected.json": text.encode()}.items():
        for place in (gettempdir(), Path.home(), HERE.parent.parent, sys.prefix):
            if (at := data.find(os.fsencode(place))) >= 0:
                sys.exit(f"{name} holds a path, so nothing was written: {data[max(0, at - 80) : at + 80]!r}")
    target.mkdir(exist_ok=True)
    (target / "expected.json").write_text(text, "utf-8")
    for archive, files in packed.items():
        with zipfile.ZipFile(target / archive, "w") as zipped:
            for name, data in files.items():
                zipped.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 9)


def _files(folder):
    """Without the index, which is derived, and the locks."""
    found = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {name: path.read_bytes() for name, path in found.items() if not _is_derived(name)}


def _is_derived(name):
    return name.startswith("index/") or name.endswith(("lock", "-wal", "-shm"))


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--overwrite", action="store_true", help="only for a format that has not been released")
    target = HERE / f"format-{FORMAT}"
    if not parser.parse_args(arguments).overwrite and target.exists():
        sys.exit(f"{target.name} is frozen. Raise the format number, or pass --overwrite if it was never released.")
    freeze(target)


if __name__ == "__main__":
    main()
