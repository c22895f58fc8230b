"""The folder in a brain where hooks and the resident meet. Only the user can open it, and it holds no conversation."""

# The hook imports this, and pathlib and contextlib are slow to import.
# ruff: noqa: PTH100, PTH101, PTH102, PTH103, PTH105, PTH108, PTH110, PTH111, PTH114, PTH115, PTH116, PTH118
# ruff: noqa: PTH123, PTH208, SIM105

import json
import os
import socket
import sys
import zlib

from cingulum.errors import InvalidInput
from cingulum.hooks.clients import Fields
from cingulum.remote.address import Address, data_folder, is_address

FOLDER = "resident"
SOCKET = "socket"
# Held by the resident for as long as it answers, and by the one hook that is starting it.
RESIDENT_LOCK, STARTING_LOCK = "lock", "starting"
# The resident's process id and where it listens. The file's time is when the resident promises to touch it again.
ADDRESS = "address"
LOG = "log"
NOTES, MARKS = "notes", "marks"
# macOS allows a socket's path 104 bytes, and Linux 108.
MAX_SOCKET_PATH_BYTES = 100


def default_folder() -> str:
    """What `settings.default_location` gives, without its dependency."""
    return os.environ.get("CINGULUM_HOME") or os.path.join(data_folder(), "cingulum")


def installed_at() -> int:
    """When this copy of Cingulum was put in place. Of two copies that share a brain, the later one serves it."""
    return os.stat(__file__).st_mtime_ns


def process_space() -> str:
    """Where a process id means the same process. A container that shares the brain has its own."""
    link = "/proc/self/ns/pid"
    return f"{socket.gethostname()} {os.readlink(link) if os.path.islink(link) else ''}"


class Quarters:
    """`brain` is a folder or a server's address, and `home` that folder or the one kept for the address."""

    def __init__(self, brain: str) -> None:
        self.server = Address(brain) if is_address(brain) else None
        if self.server:
            self.brain, self.home, caller = str(self.server), self.server.folder, self.server.caller
        elif "://" in brain:
            raise InvalidInput("hooks need a folder or a server; for PostgreSQL, set record.url in a folder's settings")
        else:
            self.brain = self.home = os.path.abspath(os.path.expanduser(brain))
            caller = ""
        self.folder = os.path.join(self.home, f"{FOLDER}-{caller}" if caller else FOLDER)

    def path(self, *names: str) -> str:
        return os.path.join(self.folder, *names)

    def create(self) -> None:
        os.makedirs(self.home, 0o700, exist_ok=True)
        os.makedirs(self.folder, 0o700, exist_ok=True)
        os.chmod(self.folder, 0o700)

    def lock(self, name: str) -> int | None:
        """A descriptor that holds the lock until it is closed or its process dies, or None if another has it."""
        descriptor = os.open(self.path(name), os.O_RDWR | os.O_CREAT, 0o600)
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            os.close(descriptor)
            return None
        return descriptor

    def is_occupied(self) -> bool:
        if (descriptor := self.lock(RESIDENT_LOCK)) is not None:
            os.close(descriptor)
        return descriptor is None

    def reach_socket(self, end: socket.socket, *, bind: bool = False) -> None:
        """Connect or bind. A path that is too long for a socket is reached from inside its folder."""
        reach, path = end.bind if bind else end.connect, self.path(SOCKET)
        if len(os.fsencode(path)) > MAX_SOCKET_PATH_BYTES:
            os.chdir(self.folder)
            path = SOCKET
        reach(path)

    def read(self, *names: str) -> Fields:
        """Empty if the file is missing or damaged."""
        try:
            with open(self.path(*names), "rb") as file:
                fields = json.loads(file.read())
        except (OSError, ValueError):
            return {}
        return fields if isinstance(fields, dict) else {}

    def write(self, fields: Fields, *names: str) -> None:
        """Whole or not at all. It never makes the brain's folder again."""
        self._make_room(names)
        draft = self.path(f"draft-{os.urandom(6).hex()}")
        try:
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600), "w", encoding="ascii") as file:
                json.dump(fields, file)
            os.replace(draft, self.path(*names))
        except OSError:
            self.remove(draft)
            raise

    def remove(self, *names: str) -> bool:
        try:
            os.unlink(self.path(*names))
        except (OSError, ValueError):
            return False
        return True

    def names_in(self, subfolder: str) -> list[str]:
        try:
            return sorted(os.listdir(self.path(subfolder)))
        except FileNotFoundError:
            return []

    def mark(self, what: str, session: str) -> bool:
        """Remember one thing about a session. False if it was marked already."""
        names = _mark(what, session)
        self._make_room(names)
        try:
            os.close(os.open(self.path(*names), os.O_CREAT | os.O_EXCL, 0o600))
        except FileExistsError:
            return False
        return True

    def has_mark(self, what: str, session: str) -> bool:
        return os.path.exists(self.path(*_mark(what, session)))

    def take_mark(self, what: str, session: str) -> bool:
        return self.remove(*_mark(what, session))

    def leave_note(self, event: Fields) -> None:
        """Where the resident is to catch up, and never what was said."""
        self.create()
        session = event["session"]
        if event["private"]:
            self.mark("private", session)
        if event["kind"] in ("start", "compact"):
            self.mark("opening", session)
        if event["is_subagent"]:  # Its note would name no transcript, in place of one that does.
            return
        note = {name: event[name] for name in ("client", "session", "transcript", "folder")}
        self.write({**note, "kind": "end" if event["kind"] == "end" else "missed"}, NOTES, file_name(session))

    def _make_room(self, names: tuple[str, ...]) -> None:
        if len(names) > 1:
            try:
                os.mkdir(self.path(names[0]), 0o700)
            except FileExistsError:
                pass


def _mark(what: str, session: str) -> tuple[str, str]:
    return MARKS, f"{file_name(session)}.{what}"


def file_name(session: str) -> str:
    plain = "".join(letter for letter in session[:64] if letter.isascii() and letter.isalnum())
    return f"{plain}-{zlib.crc32(session.encode(errors='replace')):08x}"
