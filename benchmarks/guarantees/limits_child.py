"""Run work in a forked child, under caps on memory and CPU time. It needs Linux."""

import os
import pickle
import re
import resource
import signal
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from cingulum import Error

T = TypeVar("T")
MB = 1_000_000
# Only so that a child that waits for ever ends. The caps do the judging.
HUNG_SECONDS = 300


class Outcome(NamedTuple):
    """`said` is what the work returned, or the refusal that it raised. `crash` is any other end."""

    said: str = ""
    crash: str = ""
    seconds: float = 0.0
    peak_bytes: int = 0


def capped(prepare: Callable[[], T], work: Callable[[T], object], *, megabytes: int, seconds: int) -> Outcome:
    """The caps and the figures count only what `work` adds to `prepare`."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(HUNG_SECONDS)
            with os.fdopen(writing, "wb") as pipe:
                pickle.dump(_attempt(prepare, work, megabytes, seconds), pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        told = pipe.read()
    status = os.waitpid(child, 0)[1]
    if told:
        return Outcome(*pickle.loads(told))
    cause = signal.Signals(os.WTERMSIG(status)).name if os.WIFSIGNALED(status) else "an exit"
    return Outcome(crash=f"over {seconds} s of CPU time" if cause == "SIGXCPU" else f"ended by {cause}")


def _attempt(prepare: Callable[[], T], work: Callable[[T], object], megabytes: int, seconds: int) -> Outcome:
    try:
        prepared = prepare()
        Path("/proc/self/clear_refs").write_text("5")  # Starts the peak afresh.
        held, started = _status("VmRSS"), time.process_time()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (_status("VmData") + megabytes * MB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (round(started) + seconds, round(started) + seconds + 1))
        try:
            said = work(prepared)
        except Error as error:
            said = str(error)
        spent, peak = time.process_time() - started, _status("VmHWM") - held
        return Outcome(said if isinstance(said, str) else "", "", spent, peak)
    except BaseException as error:  # noqa: BLE001  Whatever it is, it is the finding.
        place = traceback.extract_tb(error.__traceback__)[-1]
        return Outcome(crash=f"{type(error).__name__} at {place.filename}:{place.lineno}: {str(error)[:200]}")


def _status(name: str) -> int:
    return int(re.findall(rf"{name}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) * 1024
