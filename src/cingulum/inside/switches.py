"""Switch a faculty, step or signal. A brain reads its switches when it opens."""

import os
import shutil
import time
from pathlib import Path
from typing import Any

from cingulum import settings
from cingulum.attention.reach import Reach
from cingulum.errors import InvalidInput, StorageError
from cingulum.faculties.roster import require_parts
from cingulum.files import encodings
from cingulum.store import switched

# How soon a server notices what an owner switched through another.
LOOK_SECONDS = 2.0
LOCK_SECONDS = 5


class Switches:
    """On a server they are the owner's alone, and in their record. Anywhere else they are `off` in config.toml."""

    def __init__(self, reach: Reach) -> None:
        self._desk = reach.desk
        self._looked = time.monotonic()
        # Those that a server has off for everyone.
        self.fixed: frozenset[str] = frozenset()

    def set(self, name: str, *, on: bool) -> None:
        desk = self._desk
        require_parts([name])
        if not desk.served:
            switch_in_config(desk.folder, name, on=on)
        elif name in self.fixed:
            raise InvalidInput(f"{name} is off for everyone on this server, so only its operator can switch it")
        else:
            with desk.writing(desk.operation("switch", deliberate=False)) as write:
                switched.switch(write, name, on=on)

    def have_moved(self) -> bool:
        """Since this brain was opened."""
        desk = self._desk
        now = switched.off(desk.store) if desk.served else settings.load(desk.folder).off
        return {*self.fixed, *now} != {*desk.settings.off}

    def seem_moved(self) -> bool:
        """The same, but it seldom looks, and so can be asked on every call."""
        if time.monotonic() - self._looked < LOOK_SECONDS:
            return False
        self._looked = time.monotonic()
        return self.have_moved()


def switch_in_config(folder: Path, name: str, *, on: bool) -> None:
    """Changes nothing else in the file, and replaces it in one step."""
    import filelock

    path = (folder / settings.CONFIG_FILE).resolve()
    draft = path.with_name(f".{path.name}.new")
    try:
        with filelock.FileLock(folder / ".config.lock", timeout=LOCK_SECONDS):
            if (name not in settings.load(folder).off) == on:
                return
            if path.exists() and not os.access(path, os.W_OK):  # Replacing it would get round that.
                raise InvalidInput(f"{path} is read-only")
            before = path.read_bytes() if path.exists() else b""
            text = _switched(encodings.decode(before), name, on)
            draft.unlink(missing_ok=True)
            draft.touch(0o600)  # It may hold a database's password.
            with draft.open("wb") as file:
                file.write(encodings.encode_like(text, before))
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        raise StorageError(f"cannot change {path}: {error.strerror or error}") from error


def _switched(text: str, name: str, on: bool) -> str:
    import tomlkit

    document: Any = tomlkit.parse(text)
    if "off" not in document:  # tomlkit would put it between the first section and the comment that introduces it.
        return f'off = ["{name}"]\n' + (f"\n{text}" if text else "")
    names = document["off"]
    while name in names:
        names.remove(name)
    if not on:
        names.append(name)
    return tomlkit.dumps(document)
