"""damaged/, where a repair puts the files that it replaces, in a folder named for the moment."""

import shutil
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

FOLDER = "damaged"
# These hold nothing that the brain has not, or could not do without.
_DISPOSABLE = ("index", "working.db*", "logs.db*", "logs", "resident*", "memories/INDEX.md")


class Aside:
    """One repair's folder, which is made when it is first needed."""

    def __init__(self, brain: Path, now: datetime) -> None:
        self._brain = brain
        names = (f"{now:%Y-%m-%d-%H%M%S}{f'-{number}' * (number > 1)}" for number in count(1))
        self.folder = next(path for name in names if not (path := brain / FOLDER / name).exists())

    def take(self, path: Path) -> None:
        if path.exists() or path.is_symlink():
            shutil.move(path, self._place(path))

    def take_database(self, path: Path) -> None:
        """The log goes first: beside another file of the same name, it would be played into that."""
        for suffix in ("-wal", "-shm", ""):
            self.take(Path(f"{path}{suffix}"))

    def _place(self, path: Path) -> Path:
        self.folder.parent.mkdir(mode=0o700, exist_ok=True)
        (self.folder.parent / ".gitignore").write_text("*\n")
        place = self.folder / path.relative_to(self._brain)
        place.parent.mkdir(parents=True, exist_ok=True)
        return next(each for number in count() if not (each := Path(f"{place}{f'.{number}' * bool(number)}")).exists())


def purge(brain: Path) -> list[str]:
    """For an erase. What may be the last copy of other words is not ours to delete, and is named instead."""
    left = []
    for folder in sorted((brain / FOLDER).glob("*/")):
        if folder.is_symlink() or not folder.is_dir():
            continue
        for path in [each for pattern in _DISPOSABLE for each in folder.glob(pattern)]:
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        if any(not each.is_dir() for each in folder.rglob("*")):
            left.append(f"{FOLDER}/{folder.name}, which a repair set aside; delete it once you can do without it")
        else:
            shutil.rmtree(folder, ignore_errors=True)
    return left
