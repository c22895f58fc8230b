"""Keeps a move or an erase apart from the servers that have the owner open. The system frees a dead process's locks."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from cingulum.errors import StorageError
from cingulum.tenants.homes import Homes, make

# A file here, while it is locked, asks every server to close that owner's brain.
WANTED = ".wanted"
POLL_SECONDS = 0.05


@contextmanager
def sharing(homes: Homes, owner: str) -> Iterator[None]:
    """Held for as long as the owner's brain is open."""
    folder = homes.folder(owner)
    with ExitStack() as stack:
        make(folder)
        if is_wanted(homes, owner) or not _lock(stack, folder, shared=True):
            raise StorageError(f"{owner} is being moved or erased; try again shortly")
        yield


@contextmanager
def alone(homes: Homes, owner: str, seconds: float) -> Iterator[None]:
    """Waits for servers to finish their calls and let go."""
    folder, sign, deadline = homes.folder(owner), homes.owners / WANTED / owner, time.monotonic() + seconds
    with ExitStack() as stack:
        make(sign.parent)
        while not _lock(stack, sign, flags=os.O_CREAT):
            _wait(deadline, f"another command is moving or erasing {owner}")
        stack.callback(sign.unlink, missing_ok=True)
        make(folder)
        while not _lock(stack, folder):
            _wait(deadline, f"a server is still working for {owner}, so nothing was changed; try again, or stop it")
        yield


def wanted(homes: Homes) -> list[str]:
    return [sign.name for sign in (homes.owners / WANTED).glob("*") if is_wanted(homes, sign.name)]


def is_wanted(homes: Homes, owner: str) -> bool:
    sign = homes.owners / WANTED / owner
    with ExitStack() as stack:
        return sign.exists() and not _lock(stack, sign, shared=True)


def _wait(deadline: float, otherwise: str) -> None:
    if time.monotonic() >= deadline:
        raise StorageError(otherwise)
    time.sleep(POLL_SECONDS)


def _lock(stack: ExitStack, path: Path, *, shared: bool = False, flags: int = 0) -> bool:
    """False if another has it, or has removed it meanwhile."""
    import fcntl  # Windows has none, and every brain that opens imports this file.

    try:
        with ExitStack() as attempt:
            descriptor = os.open(path, os.O_RDONLY | flags, 0o600)
            attempt.callback(os.close, descriptor)
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
            if not os.path.samestat(os.fstat(descriptor), path.stat()):
                return False
            stack.push(attempt.pop_all())
            return True
    except (BlockingIOError, FileNotFoundError):
        return False
    except OSError as error:
        raise StorageError(f"cannot lock {path}: {error.strerror}") from error
