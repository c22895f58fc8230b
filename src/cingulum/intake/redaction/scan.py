"""What every rule receives and returns."""

import re
import string
from functools import cache
from typing import NamedTuple

_SHAPES = bytes.maketrans(
    (string.digits + string.ascii_uppercase + string.ascii_lowercase).encode(), b"0" * 10 + b"A" * 26 + b"a" * 26
)


class Span(NamedTuple):
    start: int
    end: int
    kind: str


class Scan:
    """A text and its copies for fast searching, all of the same length so that offsets carry over."""

    __slots__ = ("ascii", "has_flags", "lower", "shape", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.lower = text.replace("İ", "I").lower()  # the one letter that grows when lowered
        self.ascii = text.encode("ascii", "replace")
        # "Ab-12" has the shape "Aa-00", which turns a slow search for a class into a fast one for a literal.
        self.shape = self.ascii.translate(_SHAPES).decode()
        self.has_flags = "-" in text and compiled(r"""-(?<![^\s"'`]-)-?[A-Za-z]""").search(text) is not None

    def before(self, position: int, width: int) -> str:
        return self.text[max(0, position - width) : position]


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compile on first use: most processes never need most rules."""
    return re.compile(pattern, re.ASCII)
