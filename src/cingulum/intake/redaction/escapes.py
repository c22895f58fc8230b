"""Lets the rules read through JSON escapes, at any depth of nesting.

Escaped quotes are left as they are, since their backslashes tell which quote closes which. An escaped line break
reads as a vertical tab: it ends a bare word as a real one does, but does not end a quoted string.
"""

import re
from bisect import bisect_left

from cingulum.intake.redaction.scan import Span, compiled

_ESCAPE = r"\\(?<!\\\\)\\*+([nrt/]|u[0-9a-fA-F]{4})"
_CHARACTERS = {"n": "\v", "r": "\v", "t": "\t", "/": "/"}


def unescape(text: str) -> str:
    return compiled(_ESCAPE).sub(_character, text) if "\\" in text else text


def _character(escape: re.Match[str]) -> str:
    return _CHARACTERS.get(escape[1]) or chr(int(escape[1][1:], 16))


def restore_offsets(text: str, spans: list[Span]) -> list[Span]:
    """Move spans found in `unescape(text)` to their places in `text`."""
    positions, shifts = [], [0]
    for escape in compiled(_ESCAPE).finditer(text):
        positions.append(escape.start() - shifts[-1])
        shifts.append(shifts[-1] + len(escape[0]) - 1)

    def restored(offset: int) -> int:
        return offset + shifts[bisect_left(positions, offset)]

    return [Span(restored(start), restored(end), kind) for start, end, kind in spans]
