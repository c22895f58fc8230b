"""Disks that really run out, so that SQLite and tantivy fail inside their own writes."""

import os
import resource
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PAGE = 4096


@contextmanager
def small_disk(folder: Path) -> Iterator[Path | None]:
    """None where mounting is not allowed."""
    folder.mkdir()
    try:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        is_mounted = False
    else:
        is_mounted = True
    try:
        yield folder if is_mounted else None
    finally:
        if is_mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk: Path, room: int) -> Iterator[None]:
    """But for `room` bytes."""
    assert disk.is_mount(), "only a disk of our own is filled"
    with (disk / "filling").open("wb", buffering=0) as filling:
        with suppress(OSError):
            while filling.write(bytes(64 * PAGE)):
                pass
        filling.truncate(max(0, os.fstat(filling.fileno()).st_size - room))
    try:
        yield
    finally:
        (disk / "filling").unlink()


@contextmanager
def size_limit(size: int, *, fatal: bool = False) -> Iterator[None]:
    """No file of this process can be written past `size`. With `fatal`, it dies in the write that tries."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL if fatal else signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
