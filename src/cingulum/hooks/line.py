"""The hook's line to the resident: reach it, start it if there is none, and replace it if it hangs.

A request is one line of JSON. The resident sends a line feed once it has taken it, and then one line of JSON.
"""

import json
import os
import socket
import sys
import time

from cingulum.hooks.clients import Fields
from cingulum.hooks.quarters import ADDRESS, RESIDENT_LOCK, STARTING_LOCK, Quarters, installed_at, process_space

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import Popen

TAKEN = b"\n"
LOOPBACK = "127.0.0.1"
# A resident takes a request within milliseconds, however long the answer then needs.
TAKING_SECONDS = 1.5
POLL_SECONDS = 0.03
_LOCAL = getattr(socket, "AF_UNIX", 0)  # Python on Windows has none.


class Down(Exception):
    """Says why there is no answer, in words for the user."""


class _Absent(Exception):
    """Nobody listens, or the resident left without taking the request."""


def ask(quarters: Quarters, event: Fields, patience: float) -> Fields:
    deadline = time.monotonic() + patience
    request = {"event": event, "until": time.time() + patience, "installed_at": installed_at()}
    starter = _Starter(quarters)
    try:
        while True:
            try:
                return _exchange(quarters, request, deadline, starter)
            except _Absent:
                starter.start()
            if time.monotonic() + POLL_SECONDS >= deadline:
                raise Down("its background process has not started yet")
            time.sleep(POLL_SECONDS)
    finally:
        starter.let_go()


def _exchange(quarters: Quarters, request: Fields, deadline: float, starter: "_Starter") -> Fields:
    address = quarters.read(ADDRESS)
    with _connect(quarters, address, deadline) as end:
        try:
            end.sendall(json.dumps({**request, "secret": address.get("secret")}).encode() + b"\n")
            while not _is_taken(end, deadline):
                if _is_overdue(quarters):
                    raise _Absent
                if time.monotonic() >= deadline:
                    raise TimeoutError
        except TimeoutError:
            if _is_overdue(quarters):
                raise _Absent from None
            raise Down("its background process does not answer") from None
        except OSError:
            raise _Absent from None
        starter.let_go()
        return _answer(end, deadline)


def _connect(quarters: Quarters, address: Fields, deadline: float) -> socket.socket:
    port = address.get("port")
    # The port of a resident that died may be anyone's by now.
    if not (quarters.is_occupied() if port else address and _LOCAL):
        raise _Absent
    end = socket.socket(socket.AF_INET if port else _LOCAL)
    try:
        end.settimeout(_left(deadline))
        if port:
            end.connect((LOOPBACK, port))
        else:
            quarters.reach_socket(end)
    except OSError:
        end.close()
        raise _Absent from None
    return end


def _is_taken(end: socket.socket, deadline: float) -> bool:
    end.settimeout(min(TAKING_SECONDS, _left(deadline)))
    try:
        if end.recv(1) != TAKEN:
            raise _Absent
    except TimeoutError:
        return False
    return True


def _answer(end: socket.socket, deadline: float) -> Fields:
    data = b""
    try:
        while not data.endswith(b"\n"):
            end.settimeout(_left(deadline))
            if not (chunk := end.recv(1 << 16)):
                raise ConnectionError
            data += chunk
    except TimeoutError:
        raise Down("it took too long to answer") from None
    except OSError:
        raise Down("its background process ended without an answer") from None
    return dict(json.loads(data))


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0.001)


def _is_overdue(quarters: Quarters) -> bool:
    try:
        return os.stat(quarters.path(ADDRESS)).st_mtime < time.time()  # noqa: PTH116
    except OSError:
        return False


class _Starter:
    """Of all the hooks that find no resident, the one that gets the lock starts it, and the others wait."""

    def __init__(self, quarters: Quarters) -> None:
        self._quarters = quarters
        self._lock: int | None = None
        self._child: Popen[bytes] | None = None

    def start(self) -> None:
        if self._child and (status := self._child.poll()) != 0:
            if status is not None:
                raise Down("its background process could not start")
            return
        if self._lock is None:
            self._quarters.create()
            self._lock = self._quarters.lock(STARTING_LOCK)
        if self._lock is None:
            return
        if (vacant := self._quarters.lock(RESIDENT_LOCK)) is None:
            self._end_if_hung()
            return
        self._quarters.remove(ADDRESS)
        os.close(vacant)
        self._child = _spawn(self._quarters.brain)

    def let_go(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def _end_if_hung(self) -> None:
        """The lock is held, so the id is that of a living resident, and not one that was handed on."""
        import signal

        address = self._quarters.read(ADDRESS)
        if _is_overdue(self._quarters) and address.get("space") == process_space():
            self._quarters.remove(ADDRESS)
            try:
                os.kill(address["pid"], getattr(signal, "SIGKILL", signal.SIGTERM))
            except ProcessLookupError:
                return


def _spawn(brain: str) -> "Popen[bytes]":
    """Detached, with none of the client's pipes, which the client would wait on, and outside any project."""
    import subprocess

    def start(flags: int) -> "Popen[bytes]":
        command, nowhere = [sys.executable, "-P", "-m", "cingulum.hooks.resident", brain], subprocess.DEVNULL
        return subprocess.Popen(
            command,
            stdin=nowhere,
            stdout=nowhere,
            stderr=nowhere,
            cwd=os.sep,
            start_new_session=True,
            creationflags=flags,
        )

    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            return start(flags | subprocess.CREATE_BREAKAWAY_FROM_JOB)
        except PermissionError:  # The client's job lets nothing leave it.
            return start(flags)
    return start(0)
