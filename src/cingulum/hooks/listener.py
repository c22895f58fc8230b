"""The resident's end of the line: its lock, its socket, and the file that says where it listens."""

import hmac
import json
import os
import secrets
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

from cingulum.hooks.clients import Fields
from cingulum.hooks.line import LOOPBACK
from cingulum.hooks.quarters import ADDRESS, RESIDENT_LOCK, SOCKET, Quarters, process_space

# A hook holds the lock for an instant, to see whether anyone else does.
LOCK_TRIES, LOCK_POLL_SECONDS = 10, 0.02
BACKLOG = 512
# Escaping can make the largest payload that a hook passes on six times as long.
MAX_REQUEST_BYTES = 200_000_000
READ_SECONDS = 10.0
# Loading libraries from a cold disk can keep every thread waiting.
STARTING_SECONDS = 30.0


class Occupied(Exception):
    """Another resident serves this brain."""


class Listener:
    def __init__(self, quarters: Quarters) -> None:
        self._quarters = quarters
        self._lock = self._take_lock()
        self._secret = secrets.token_hex(16)
        self._socket, port = self._bind()
        self._socket.listen(BACKLOG)
        quarters.write({"pid": os.getpid(), "space": process_space(), "port": port, "secret": self._secret}, ADDRESS)
        self.promise(STARTING_SECONDS)
        self._files = [RESIDENT_LOCK, ADDRESS, *([] if port else [SOCKET])]
        self._identity = self._identify()

    def accept(self, seconds: float) -> socket.socket | None:
        self._socket.settimeout(seconds)
        try:
            return self._socket.accept()[0]
        except (TimeoutError, ConnectionError):
            return None

    def request(self, connection: socket.socket) -> Fields | None:
        """None for whatever is not a request from one of this user's hooks."""
        connection.settimeout(READ_SECONDS)
        try:
            with connection.makefile("rb") as file:
                fields = dict(json.loads(file.readline(MAX_REQUEST_BYTES)))
            return fields if hmac.compare_digest(fields["secret"], self._secret) else None
        except (OSError, ValueError, TypeError, KeyError, RecursionError):
            return None

    def promise(self, seconds: float) -> None:
        """A hook that gets no answer after this time takes the resident for hung."""
        with suppress(OSError):
            os.utime(self._quarters.path(ADDRESS), (time.time() + seconds,) * 2)

    def is_reachable(self) -> bool:
        """False once its files have been deleted, even if another resident has made new ones."""
        return self._identify() == self._identity

    def close(self) -> None:
        """Make way for the next resident."""
        if self._identify()[0] == self._identity[0]:
            self._quarters.remove(ADDRESS)
            self._quarters.remove(SOCKET)
        self._socket.close()
        os.close(self._lock)

    def _take_lock(self) -> int:
        for _ in range(LOCK_TRIES):
            if (lock := self._quarters.lock(RESIDENT_LOCK)) is not None:
                return lock
            time.sleep(LOCK_POLL_SECONDS)
        raise Occupied

    def _bind(self) -> tuple[socket.socket, int | None]:
        """A loopback port on Windows, and on a file system that cannot hold a socket."""
        if sys.platform != "win32":
            self._quarters.remove(SOCKET)
            local = socket.socket(socket.AF_UNIX)
            try:
                self._quarters.reach_socket(local, bind=True)
                Path(self._quarters.path(SOCKET)).chmod(0o600)
                return local, None
            except OSError:
                local.close()
            finally:
                os.chdir(os.sep)
        port = socket.socket(socket.AF_INET)
        if sys.platform == "win32":
            port.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        port.bind((LOOPBACK, 0))
        return port, port.getsockname()[1]

    def _identify(self) -> list[int | None]:
        return [inode(Path(self._quarters.path(name))) for name in self._files]


def inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None
