"""Find a process's write steps from outside the product, and strike at one of them.

A step is an SQL statement that writes, a commit, a change to a file or a folder, a sync, a store to one of the
index's counters, or a tantivy commit. None is listed by hand, so one that the product gains is found too.
"""

import builtins
import errno
import io
import mmap
import os
import pickle
import select
import signal
import sqlite3
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import tantivy
from sqlalchemy.engine.default import DefaultDialect

from cingulum.index.arrays import Counters

Blow = Literal["kill", "fail"]
HUNG_SECONDS = 50
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_FILE_EVENTS = {f"os.{name}" for name in ("rename", "remove", "mkdir", "rmdir", "truncate", "chmod", "utime", "link")}


class Steps:
    """Counts the steps below `root` while `armed`, and deals the blow at step `at`. Only for a forked child."""

    def __init__(self, root: Path, at: int | None = None, blow: Blow = "fail") -> None:
        self.armed = False
        self.seen: list[str] = []
        self._root, self._at, self._blow = str(root), at, blow
        self._watch_sql()
        self._watch_files()
        self._watch_index()

    @property
    def struck(self) -> bool:
        return self._at is not None and self._at < len(self.seen)

    def _step(self, name: str, error: Exception | None = None, tear: Callable[[], object] = tuple) -> None:
        if not self.armed:
            return
        self.seen.append(" ".join(name.replace(self._root, "").split())[:90])
        if len(self.seen) - 1 == self._at:
            tear()
            if self._blow == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            code = (errno.ENOSPC, errno.EIO)[len(self.seen) % 2]
            raise error or OSError(code, os.strerror(code))

    def _before(self, owner: Any, method: str, step: Callable[..., None]) -> None:
        real = getattr(owner, method)

        def watched(*arguments: Any, **options: Any) -> Any:
            step(*arguments)
            return real(*arguments, **options)

        setattr(owner, method, watched)

    def _watch_sql(self) -> None:
        def execute(_: object, cursor: object, statement: str, *rest: object) -> None:
            words = statement.lower().strip()
            only_asks = words.startswith("pragma") and "=" not in words and "checkpoint" not in words
            if not (words.startswith(("select", "with")) or words == "begin" or only_asks):
                self._step(statement, sqlite3.OperationalError("database or disk is full"))

        for method in ("do_execute", "do_executemany", "do_execute_no_params"):
            self._before(DefaultDialect, method, execute)
        self._before(
            DefaultDialect, "do_commit", lambda *_: self._step("commit", sqlite3.OperationalError("disk I/O error"))
        )

    def _watch_files(self) -> None:
        step, real_open = self._step, io.open

        def is_ours(path: object) -> bool:
            # `rmtree` names files relative to a descriptor.
            return isinstance(path, str | Path) and (str(path).startswith(self._root) or not Path(path).is_absolute())

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            writes = event in _FILE_EVENTS or (event == "open" and arguments[2] & _WRITING)
            if self.armed and writes and is_ours(arguments[0]) and not changes_nothing(event, Path(arguments[0])):
                step(f"{event} {arguments[0]}")

        def changes_nothing(event: str, path: Path) -> bool:
            if event == "os.remove":
                return path.is_absolute() and not os.path.lexists(path)
            return event in ("os.mkdir", "open") and path.exists() and (path.is_dir() or path.name.endswith("lock"))

        class Tearing(io.FileIO):
            """The write that is struck gets half way."""

            is_broken = False

            def write(self, data: Any) -> int:
                def tear() -> None:
                    self.is_broken = True
                    io.FileIO.write(self, data[: len(data) // 2])

                if self.is_broken:  # Closing tries the buffer again.
                    raise OSError(errno.EIO, os.strerror(errno.EIO))
                step(f"write {self.name}", tear=tear)
                return super().write(data)

        def open_(file: Any, mode: str = "r", buffering: int = -1, *text: Any, **options: Any) -> Any:
            if not (is_ours(file) and set(mode) & set("wax+")):
                return real_open(file, mode, buffering, *text, **options)
            raw = Tearing(file, mode.replace("t", ""), opener=options.pop("opener", None))
            buffered = io.BufferedRandom(raw) if "+" in mode else io.BufferedWriter(raw)
            return buffered if "b" in mode else io.TextIOWrapper(buffered, *text, **options)

        sys.addaudithook(audit)
        for module in (io, builtins):
            setattr(module, "open", open_)  # noqa: B010
        self._before(os, "fsync", lambda *_: step("fsync"))

    def _watch_index(self) -> None:
        step, real_index = self._step, tantivy.Index

        class Mapped(mmap.mmap):
            def flush(self, *span: Any) -> Any:
                step("sync a mapped file")
                return super().flush(*span)

        class Writer:
            def __init__(self, real: Any) -> None:
                self.real = real

            def __getattr__(self, name: str) -> Any:
                if name in ("commit", "writer", "wait_merging_threads"):
                    real = getattr(self.real, name)

                    def call(*arguments: Any) -> Any:
                        done = real(*arguments) if name == "wait_merging_threads" else None
                        step(
                            f"tantivy {name}",
                            ValueError("An IO error occurred: 'No space left on device (os error 28)'"),
                        )
                        return done if name == "wait_merging_threads" else Writer(real(*arguments))

                    return call
                return getattr(self.real, name)

            def __call__(self, *arguments: Any) -> "Writer":
                return Writer(self.real(*arguments))

        setattr(mmap, "mmap", Mapped)  # noqa: B010
        setattr(tantivy, "Index", Writer(real_index))  # noqa: B010
        self._before(Counters, "__setitem__", lambda _, name, value: step(f"set the counter {name}"))


class Child:
    """Does `work` in a forked process, which is already warm."""

    def __init__(self, work: Callable[[], Any]) -> None:
        self._pipe, end = os.pipe()
        self.pid = os.fork()
        if self.pid:
            os.close(end)
            return
        try:
            try:
                answer = (True, work())
            except BaseException:  # noqa: BLE001
                answer = (False, traceback.format_exc(limit=-8))
            with os.fdopen(end, "wb") as pipe:
                pickle.dump(answer, pipe)
        finally:
            os._exit(0)

    def result(self, *, dying_of: int | None = None) -> Any:
        """What the work gave, or None if it died of the signal that was expected."""
        with os.fdopen(self._pipe, "rb") as pipe:
            if hung := not select.select([pipe], [], [], HUNG_SECONDS)[0]:
                os.kill(self.pid, signal.SIGKILL)
            data = pipe.read()
        code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        assert not hung, "it hung"
        if dying_of and code == -dying_of:
            return None
        assert code == 0, f"it ended with {code}"
        succeeded, answer = pickle.loads(data)
        assert succeeded, answer
        return answer
