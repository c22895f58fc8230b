"""The operations that are struck, each on a small brain that gives it work of every sort."""

import shutil
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray

import cingulum
from cingulum import Link, Turn
from cingulum.store import formats

NOW = datetime(2025, 1, 6, 9, tzinfo=UTC)
SECRET = "zanzibarite"
WIDTH = 64
# So that a handful of items take the paths that thousands would, and no time goes on waiting.
_SMALL = {
    "cingulum.index.index.COMMIT_TAIL": 1,
    "cingulum.importers.run.BATCH_ITEMS": 3,
    "cingulum.files.sync.GRACE_SECONDS": 0.01,
}


class Hashed:
    """Vectors from words. The files that hold them are under trial, and a model's threads do not survive a fork."""

    name = "hashed"

    def embed(self, texts: Sequence[str], *, query: bool = False) -> NDArray[np.float32]:
        vectors = np.full((len(texts), WIDTH), 0.01, np.float32)
        for row, text in enumerate(texts):
            for word in text.lower().split():
                vectors[row, zlib.crc32(word.encode()) % WIDTH] += 1
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


def opened(folder: Path) -> cingulum.Brain:
    return cingulum.open(folder, embedder=Hashed(), clock=lambda: NOW)


def _configure(folder: Path) -> None:
    folder.mkdir(parents=True)
    (folder / "config.toml").write_text('[sleep]\nentailer = "off"\n')


def _id(brain: cingulum.Brain, word: str) -> str:
    return next(each.id for each in brain.memories(state=None) if word in each.title)


def _file(folder: Path, word: str) -> Path:
    return next(folder.glob(f"memories/*/*{word}*.md"))


def _lived_in(folder: Path) -> None:
    _configure(folder)
    with opened(folder) as brain:
        ladder = brain.remember("The ladder hangs in the shed").id
        brain.remember("Invoices go out on Mondays", "The accountant asked", links=[Link("related", ladder)])
        brain.record("chat", [Turn("user", "Otters hold hands while asleep")])


def _with_secret(folder: Path) -> None:
    _lived_in(folder)
    with opened(folder) as brain:
        secret = brain.remember(f"The safe holds {SECRET} from Tanga").id
        brain.link(_id(brain, "ladder"), "related", secret)
        brain.record("private", [Turn("user", f"I bought {SECRET} today")])
        brain.working.hold("chat", f"The safe holds {SECRET} from Tanga")
        brain.skills.write("polish", "Polish a stone", steps=[f"Rub the {SECRET}"], check="It shines")
    shutil.copy(_file(folder, SECRET), f"{_file(folder, SECRET)}~")  # An editor's backup.


def _erase(brain: cingulum.Brain) -> None:
    skill = next(each.id for each in brain.skills.list() if each.name == "polish")
    brain.erase(_id(brain, SECRET), "private", skill)


def _with_export(folder: Path) -> None:
    _lived_in(folder)
    _configure(other := folder.with_name("other"))
    with opened(other) as brain:
        titles = ("Bees dance directions", "Copper turns green", "Yeast needs warmth", "Granite resists frost")
        ids = [brain.remember(title).id for title in titles]
        brain.link(ids[0], "supports", ids[3])
        brain.link(ids[3], "causes", ids[1])
        brain.record("trip", [Turn("user", text) for text in ("Ferries leave hourly", "Pack a raincoat")])
        brain.export(folder.with_name("export"))


def _tired(folder: Path) -> None:
    _lived_in(folder)
    with opened(folder) as brain:
        brain.remember("The lift is broken this week", kind="status")
        brain.remember("Never deploy without a backup", kind="scar")
        brain.feedback(helped=[_id(brain, "ladder")])
        brain.recall("ladder")


def _edited(folder: Path) -> None:
    _lived_in(folder)
    with opened(folder) as brain:
        brain.remember("Tulips bloom in April")
    ladder = _file(folder, "ladder")
    ladder.write_text(ladder.read_text().replace("in the shed", "in the garage"))
    _file(folder, "tulips").unlink()
    ladder.with_name("note.md").write_text("# Herons fish at dawn\n\nSeen from the bridge.\n")


def _with_forgotten(folder: Path) -> None:
    _lived_in(folder)
    with opened(folder) as brain:
        brain.forget(_id(brain, "Invoices"))


@contextmanager
def _next_format() -> Iterator[None]:
    def migrate(connection: Any) -> None:
        connection.exec_driver_sql("alter table memories add column made_up text")
        connection.exec_driver_sql("create table made_up (title text)")
        connection.exec_driver_sql("insert into made_up select title from memories")
        connection.exec_driver_sql(f"update {formats.VERSION_TABLE} set version_num = '{formats.FORMAT}'")

    with patch.object(formats, "FORMAT", formats.FORMAT + 1), patch.object(formats, "_migrate", migrate):
        yield


@dataclass(frozen=True, slots=True)
class Scene:
    """With no `act`, opening is what is struck. What is not `atomic` commits in parts, and running it again ends it."""

    prepare: Callable[[Path], None]
    act: Callable[[cingulum.Brain], object] | None = None
    atomic: bool = True
    upgrades: bool = False

    @contextmanager
    def staged(self) -> Iterator[None]:
        with ExitStack() as stack:
            for name, value in _SMALL.items():
                stack.enter_context(patch(name, value))
            if self.upgrades:
                stack.enter_context(_next_format())
            yield


SCENES = {
    "remember": Scene(
        _lived_in, lambda brain: brain.remember(f"The ladder leans on the {SECRET}", replaces=_id(brain, "shed"))
    ),
    "record": Scene(
        _lived_in, lambda brain: brain.record("chat", [Turn("user", "Kettles whistle"), Turn("user", "Owls hoot")])
    ),
    "undo": Scene(_with_forgotten, lambda brain: brain.undo()),
    "import": Scene(_with_export, lambda brain: brain.import_from(brain.path.with_name("export")), atomic=False),
    "import of Markdown": Scene(
        _with_export, lambda brain: brain.import_from(brain.path.with_name("export") / "memories"), atomic=False
    ),
    "sleep": Scene(_tired, lambda brain: brain.sleep(NOW + timedelta(days=40)), atomic=False),
    "erase": Scene(_with_secret, _erase),
    "file sync": Scene(_edited, atomic=False),
    "first open": Scene(_configure),
    "migration": Scene(_lived_in, upgrades=True),
}
