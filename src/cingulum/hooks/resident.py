"""The one process that keeps a brain open for its hooks. It listens first, and only then loads what is heavy."""

import json
import os
import signal
import socket
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cingulum.errors import Error
from cingulum.hooks import journal
from cingulum.hooks.clients import Fields
from cingulum.hooks.journal import log
from cingulum.hooks.line import TAKEN
from cingulum.hooks.listener import STARTING_SECONDS, Listener, Occupied, inode
from cingulum.hooks.quarters import LOG, Quarters, installed_at
from cingulum.remote.address import LOGIN

if TYPE_CHECKING:
    from cingulum.hooks.host import Host

TICK_SECONDS = 0.5
# Ten ticks missed, and a request not taken, is a hang and not a busy moment.
PROMISE_SECONDS = 5.0
# Longer than any wait for the database's lock.
STUCK_SECONDS = 90.0
# Looking at every file of the package takes a millisecond or two.
CODE_SECONDS = 2.0
# An opening that takes longer is a download or a migration, and prompts no longer wait for it.
AWAITED_OPENING_SECONDS = 10.0
# A hook needs a moment to print the answer.
MARGIN_SECONDS = 0.15
# A brain that will not open has no settings to say how long to stay.
BROKEN_IDLE_SECONDS = 60.0
LEAVING_SECONDS = 20.0
MAX_EARLY_EVENTS = 1000
# Answers share the interpreter with capture, and by default would wait 5 ms for it after each call into a library.
SWITCH_SECONDS = 0.0005


class Resident:
    def __init__(self, quarters: Quarters) -> None:
        self._quarters = quarters
        self._brain = Path(quarters.home)
        self._listener = Listener(quarters)
        self._installed_at, self._code, self._config = installed_at(), _code_stamp(), self._config_stamp()
        self._record: int | None = None
        self._host: Host | None = None
        self._trouble = "it is still starting"
        self._opened = threading.Event()
        self._lock = threading.Lock()
        self._early: deque[Fields] = deque(maxlen=MAX_EARLY_EVENTS)
        self._busy_since: dict[socket.socket, float] = {}
        self._began_opening = self._last_request = self._looked_at_code = time.monotonic()
        self._reason_to_leave = ""

    def run(self) -> None:
        signal.signal(signal.SIGTERM, lambda *_: self._leave("it was told to"))
        threading.Thread(target=self._open, daemon=True).start()
        next_tick = 0.0
        while not self._reason_to_leave:
            if connection := self._listener.accept(TICK_SECONDS):
                self._busy_since[connection] = time.monotonic()
                threading.Thread(target=self._serve, args=(connection,), daemon=True).start()
            if time.monotonic() >= next_tick:
                next_tick = time.monotonic() + TICK_SECONDS / 2
                self._tick()
        self._listener.close()
        log.info("Leaving, since %s.", self._reason_to_leave)
        # Closing a brain that was deleted or swapped would write its files again.
        if self._record == inode(self._brain / "brain.db") or not self._host:
            closing = threading.Thread(target=self._close, daemon=True)
            closing.start()
            closing.join(LEAVING_SECONDS)

    def _leave(self, reason: str) -> None:
        self._reason_to_leave = self._reason_to_leave or reason

    def _close(self) -> None:
        while self._busy_since:
            time.sleep(0.01)
        if self._host:
            self._host.close()

    def _tick(self) -> None:
        now, host = time.monotonic(), self._host
        self._listener.promise(PROMISE_SECONDS if self._opened.is_set() else STARTING_SECONDS)
        self._look_for_changes()
        if now - self._looked_at_code > CODE_SECONDS:
            self._looked_at_code = now
            if _code_stamp() != self._code:
                self._leave("the installed code changed")
        busy = list(self._busy_since.values())
        if (busy and now - min(busy) > STUCK_SECONDS) or (host and host.is_stuck()):
            self._leave("its work is stuck")
        idle = 0.0 if busy or not self._opened.is_set() else now - self._last_request
        if host.tend(idle) if host else idle > BROKEN_IDLE_SECONDS:
            self._leave("it is idle")

    def _look_for_changes(self) -> None:
        if not self._listener.is_reachable() or (self._host and self._record != inode(self._brain / "brain.db")):
            self._leave("the brain's files were deleted or replaced")
        elif self._config_stamp() != self._config:
            self._leave("the settings changed")

    def _config_stamp(self) -> dict[str, bytes]:
        stamp = {}
        for name in ("config.toml", LOGIN):
            with suppress(OSError):
                stamp[name] = (self._brain / name).read_bytes()
        return stamp

    def _open(self) -> None:
        try:
            from cingulum.hooks.host import Host

            host = Host(self._quarters, self._announce)
            with self._lock:
                self._record = inode(self._brain / "brain.db")
                host.begin(list(self._early))
                self._early.clear()
                self._host = host
            log.info("Ready after %.1f s.", time.monotonic() - self._began_opening)
        except Exception as error:  # noqa: BLE001  Whatever it is, the hooks are told.
            # No conversation has been read yet, so the message is safe to show.
            trouble = str(error) if isinstance(error, Error) else journal.cause(error)
            if trouble != self._trouble:
                log.exception("The brain did not open: %s", trouble)
            self._trouble = trouble
        finally:
            self._last_request = time.monotonic()
            self._listener.promise(PROMISE_SECONDS)
            self._opened.set()

    def _announce(self, delay: str) -> None:
        self._trouble = delay
        log.info("Waiting, since %s.", delay)

    def _serve(self, connection: socket.socket) -> None:
        try:
            with connection:
                if not (request := self._listener.request(connection)):
                    return
                self._look_for_changes()
                if request["installed_at"] > self._installed_at:
                    self._leave("a newer copy of Cingulum called")
                # A hook whose request is not taken starts the next resident, and asks that.
                if not self._reason_to_leave:
                    with suppress(OSError):
                        connection.sendall(TAKEN)
                    self._answer(connection, request["event"], request["until"] - MARGIN_SECONDS)
        finally:
            self._last_request = time.monotonic()
            del self._busy_since[connection]

    def _answer(self, connection: socket.socket, event: Fields, until: float) -> None:
        def send(answer: Fields) -> bool:
            try:
                connection.sendall(json.dumps(answer).encode() + b"\n")
            except OSError:
                return False
            return time.time() < until + MARGIN_SECONDS

        self._await_brain(until, is_patient=event["kind"] == "probe")
        with self._lock:
            if not (host := self._host):
                self._early.append(event)
        if host:
            host.handle(event, send, is_awaited=time.time() < until)
        else:
            send({"down": self._trouble})

    def _await_brain(self, until: float, *, is_patient: bool) -> None:
        """A brain that would not open is tried again, since it may have been mended."""
        with self._lock:
            if self._opened.is_set() and not self._host:
                self._opened.clear()
                self._began_opening = time.monotonic()
                threading.Thread(target=self._open, daemon=True).start()
        awaited = self._began_opening + AWAITED_OPENING_SECONDS - time.monotonic()
        self._opened.wait(until - time.time() if is_patient else min(until - time.time(), awaited))


def _code_stamp() -> set[tuple[str, int]]:
    stamp = set()
    folders = [str(Path(__file__).parents[1])]
    with suppress(OSError):  # An upgrade is under way, and what was seen so far differs.
        while folders:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    if entry.name.endswith((".py", ".json")):
                        stamp.add((entry.path, entry.stat().st_mtime_ns))
                    elif entry.name != "__pycache__" and entry.is_dir():
                        folders.append(entry.path)
    return stamp


def main() -> None:
    quarters = Quarters(sys.argv[1])
    sys.setswitchinterval(SWITCH_SECONDS)
    journal.keep_in(quarters.path(LOG))
    with suppress(Occupied):
        Resident(quarters).run()
    # A thread may be stuck, and taking the model apart is of use to nobody.
    os._exit(0)


if __name__ == "__main__":
    main()
