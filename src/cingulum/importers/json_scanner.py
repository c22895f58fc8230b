"""A cursor over JSON text that holds one value at a time, and finds its feet after a broken one."""

import json
import re
from typing import Any, TextIO

from cingulum.cognition.nesting import is_deeper
from cingulum.importers.limits import MAX_RECORD_CHARACTERS, MAX_RECORD_VALUES, TOO_LARGE, TOO_MANY_VALUES, BadRecord
from cingulum.records import MAX_NESTING

_CHUNK = 131_072
_FIRST_WINDOW = 16_384
# No token other than a string, and no pattern that is searched for, is longer than this.
_MARGIN = 256
_DECODER = json.JSONDecoder(strict=False)
# Also passes byte-order marks, which joined files have in the middle, comments, and a chat's code fences.
_BLANK = re.compile(r"(?:[\s\ufeff\x1a\x1e]+|//[^\n]*\n|```\w*)*+")
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{},]', re.DOTALL)
# All that may follow an error when the text ends part-way through a word, a number or an escape.
_CUT_TOKEN = re.compile(r"|n|nul?|t|tru?|f|fa|fals?|[-.]|[eE][-+]?|\\?u[0-9a-fA-F]{0,4}")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TOO_DEEP = f"the record is nested deeper than the limit of {MAX_NESTING} levels"


class Scanner:
    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._buffer = "\n"
        self._at = 1
        self._dropped = 0
        self.line = 1

    @property
    def offset(self) -> int:
        return self._dropped + self._at

    @property
    def indent(self) -> str | None:
        """The white space before the cursor, if nothing else precedes it on its line."""
        _, newline, before = self._buffer[max(0, self._at - _MARGIN // 2) : self._at].rpartition("\n")
        return before if newline and not before.strip() else None

    def ahead(self, count: int) -> str:
        while len(self._buffer) - self._at < count and self._fill():
            pass
        return self._buffer[self._at : self._at + count]

    def peek(self) -> str:
        """Move to the next character that is not blank, and return it. Empty at the end."""
        while True:
            self.ahead(_MARGIN)
            blank = _BLANK.match(self._buffer, self._at)
            if not blank or blank.end() == self._at:
                return self._buffer[self._at : self._at + 1]
            self._move(blank.end())

    def take(self, character: str) -> bool:
        found = self.peek() == character
        if found:
            self._move(self._at + 1)
        return found

    def skip_to(self, offset: int) -> None:
        while self._dropped + len(self._buffer) < offset:
            self._move(len(self._buffer))
            if not self._fill():
                return
        self._move(offset - self._dropped)

    def skip_past(self, pattern: re.Pattern[str]) -> bool:
        """Move past the next match, or else to the end."""
        while not (match := pattern.search(self._buffer, self._at)):
            self._move(max(self._at, len(self._buffer) - _MARGIN))
            if not self._fill():
                self._move(len(self._buffer))
                return False
        self._move(match.end())
        return True

    def value(self) -> Any:
        """Read the value at the cursor. After a BadRecord, the cursor has not moved."""
        value, length = self.preview()
        self._move(self._at + length)
        return value

    def preview(self) -> tuple[Any, int]:
        """The value at the cursor, and the length of its text."""
        value, source = self._decode()
        if source.count("{") + source.count("[") > MAX_NESTING and is_deeper(value, MAX_NESTING):
            raise BadRecord(_TOO_DEEP)
        # Clients cut text in the middle of an emoji, and half of one cannot be stored as UTF-8.
        if _SURROGATE_ESCAPE.search(source):
            mended, halves = _SURROGATE.subn("\ufffd", json.dumps(value, ensure_ascii=False))
            value = json.loads(mended) if halves else value
        return value, len(source)

    def _decode(self) -> tuple[Any, str]:
        """It reads from a window that widens, since an error costs as much as all the text before it."""
        size = _FIRST_WINDOW
        while True:
            window = self.ahead(size := min(size, MAX_RECORD_CHARACTERS + 1))
            if _has_too_many_values(window):
                raise BadRecord(TOO_MANY_VALUES)
            try:
                value, end = _DECODER.raw_decode(window)
            except RecursionError:
                raise BadRecord(_TOO_DEEP) from None
            except json.JSONDecodeError as error:
                unfinished = error.msg.startswith("Unterminated") or _CUT_TOKEN.fullmatch(window, error.pos)
                if len(window) < size or not (unfinished or error.pos > size - _MARGIN):
                    cause = "the record is cut short" if unfinished else error.msg.removesuffix(" at").lower()
                    raise BadRecord(f"not valid JSON: {cause}") from None
                if size > MAX_RECORD_CHARACTERS:
                    raise BadRecord(TOO_LARGE) from None
            except ValueError:
                raise BadRecord("not valid JSON: a number is too long") from None
            else:
                return value, window[:end]
            size *= 4

    def _move(self, to: int) -> None:
        self.line += self._buffer.count("\n", self._at, to)
        self._at = to

    def _fill(self) -> bool:
        held = len(self._buffer) - self._at
        # Doubling keeps the repeated attempts at one large value linear in its size.
        more = self._text.read(max(_CHUNK, min(held, MAX_RECORD_CHARACTERS - held + 1)))
        if more:
            drop = max(0, self._at - _MARGIN)
            self._buffer = self._buffer[drop:] + more
            self._dropped += drop
            self._at -= drop
        return bool(more)


def _has_too_many_values(text: str) -> bool:
    """Whether the value that it starts with has. Each value follows a comma or an opening bracket."""
    if len(text) <= MAX_RECORD_VALUES or sum(map(text.count, ",[{")) <= MAX_RECORD_VALUES:
        return False
    depth = values = 0
    for token in _TOKEN.finditer(text):
        mark = text[token.start()]
        depth += (mark in "[{") - (mark in "]}")
        values += mark in ",[{"
        if depth <= 0 or values > MAX_RECORD_VALUES:
            break
    return values > MAX_RECORD_VALUES
