"""Arrays in files, mapped into every process that uses them."""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

MIN_GROWTH_BYTES = 1 << 13
MAX_GROWTH_BYTES = 1 << 24
LOCK_POLL_SECONDS = 0.002
# Far more than any brain holds of anything, and far less than most garbage reads as.
MAX_COUNT = 1 << 40
_BEFORE_COUNTERS = ("counters", "model", "lock")


class DamagedIndex(Exception):
    """An index file is shorter than the index says, or unreadable."""


class Busy(Exception):
    """Another thread or process kept a lock for longer than we would wait."""


@contextmanager
def locked(path: Path, timeout: float) -> Iterator[None]:
    """The system releases it if its holder dies."""
    from filelock import FileLock, Timeout

    lock = FileLock(path)
    try:
        lock.acquire(timeout=timeout, poll_interval=LOCK_POLL_SECONDS)
    except Timeout as error:
        raise Busy(path.name) from error
    try:
        yield
    finally:
        lock.release()


class MappedArray:
    """Grows and never shrinks, so a view that a reader holds stays valid. New rows are zero."""

    def __init__(self, path: Path, dtype: DTypeLike) -> None:
        self._path = path
        self._dtype = np.dtype(dtype)
        self._mapped: tuple[mmap.mmap | None, NDArray[Any]] = (None, np.zeros(0, self._dtype))

    def view(self, length: int) -> NDArray[Any]:
        array = self._mapped[1]
        if len(array) < length:
            array = self._map()
        if len(array) < length:
            raise DamagedIndex(f"{self._path.name} is cut short")
        return array[:length]

    def length(self) -> int:
        """All that the file holds, with its room to grow."""
        return self._path.stat().st_size // self._dtype.itemsize if self._path.exists() else 0

    def grow(self, length: int) -> NDArray[Any]:
        if len(self._mapped[1]) < length:
            with self._path.open("ab") as file:
                missing = length * self._dtype.itemsize - file.tell()
                # Written out, since a hole in a mapped file kills the process when the disk is full.
                if missing > 0:
                    file.write(bytes(missing + min(max(file.tell() // 4, MIN_GROWTH_BYTES), MAX_GROWTH_BYTES)))
        return self.view(length)

    def sync(self) -> None:
        if memory := self._mapped[0]:
            memory.flush()

    def _map(self) -> NDArray[Any]:
        with self._path.open("r+b") as file:
            if not file.seek(0, 2):
                raise DamagedIndex(f"{self._path.name} is empty")
            memory = mmap.mmap(file.fileno(), 0)
        array = np.frombuffer(memory, self._dtype, len(memory) // self._dtype.itemsize)
        self._mapped = (memory, array)
        return array


class Counters:
    """Named numbers that all processes share. They are set after the data that they describe is on disk."""

    def __init__(self, path: Path, *names: str) -> None:
        self._path = path
        has_data = any(each.name not in _BEFORE_COUNTERS for each in path.parent.iterdir())
        if has_data and not (path.exists() and path.stat().st_size >= len(names) * np.dtype(np.int64).itemsize):
            raise DamagedIndex(f"{path.parent.name} has lost its counters")
        self._slots = {name: slot for slot, name in enumerate(names)}
        self._values = MappedArray(path, np.int64).grow(len(names))
        if ((self._values < 0) | (self._values > MAX_COUNT)).any():
            raise DamagedIndex(f"{path.parent.name} has garbled counters")
        self._file = path.stat().st_ino

    def __getitem__(self, name: str) -> int:
        return int(self._values[self._slots[name]])

    def __setitem__(self, name: str, value: int) -> None:
        self._values[self._slots[name]] = value

    def still_there(self) -> bool:
        """False once someone has deleted the index, even if another process has made a new one."""
        try:
            return self._path.stat().st_ino == self._file
        except FileNotFoundError:
            return False
