"""Nothing that a command writes can drive the terminal. Only `drawing.Console` may, and only with its own codes."""

import io
import logging
import sys
from typing import IO, Any, TextIO, cast

from cingulum.display.text import harmless


class _Guarded:
    def __init__(self, stream: TextIO) -> None:
        self.unguarded = stream

    def write(self, text: str) -> int:
        self.unguarded.write(harmless(text))
        return len(text)

    def writelines(self, lines: list[str]) -> None:
        self.write("".join(lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unguarded, name)


class _HarmlessFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return harmless(super().format(record))


def guard() -> None:
    """Covers `print`, questions, warnings and tracebacks, whoever writes them."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    sys.stdout, sys.stderr = (each and cast(TextIO, _Guarded(each)) for each in (sys.stdout, sys.stderr))
    # While Rich draws, it stands in for both streams, and takes any codes in a warning for styles.
    if logging.lastResort:
        logging.lastResort.setFormatter(_HarmlessFormatter())


def unguarded(stream: IO[str]) -> IO[str]:
    return cast(IO[str], getattr(stream, "unguarded", stream))
