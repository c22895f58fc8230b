"""Turns a file's bytes into text: compression, byte-order marks, code pages and line endings."""

import codecs
import gzip
import io
import re
from collections.abc import Callable, Iterator
from typing import IO, Any, TextIO

import zstandard

from cingulum.importers.limits import (
    EXPANDS_TOO_FAR,
    MAX_RECORD_CHARACTERS,
    TOO_LARGE,
    BadFile,
    Unrecognised,
    expands_too_far,
)

_SAMPLE_BYTES = 65_536
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CODE_PAGES = [
    "cp1250",
    "cp1251",
    "cp1252",
    "cp1253",
    "cp1254",
    "cp1255",
    "cp1256",
    "cp932",
    "gb18030",
    "cp949",
    "big5",
]
# What other code pages look like when read as Western: runs of accents, or symbols inside words.
_NOT_WESTERN = re.compile(r"[À-ÿ]{4}|[^\x00-\x7f]{6}|[^\W\d][³¹¿¾¥£¯\ufffd][^\W\d]")
_CONTROL_BYTES = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_STRAY_BYTES = "cingulum-stray-bytes"


def _read_as_western(error: UnicodeError) -> tuple[str, int]:
    """Files that several programs have added to hold a few Windows characters among their UTF-8."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _read_as_western)


class _Metered(io.RawIOBase):
    """Tells `on_read` how many bytes have passed so far."""

    def __init__(self, read: Callable[[int], bytes], on_read: Callable[[int], None]) -> None:
        self._read, self._on_read = read, on_read
        self.passed = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        self.passed += len(data)
        self._on_read(self.passed)
        return len(data)


def decode(file: IO[bytes], on_read: Callable[[int], None]) -> TextIO:
    """The text of a file, with every line ending as a line feed."""
    stored = _Metered(file.read, on_read)

    def check_expansion(expanded: int) -> None:
        if expands_too_far(stored.passed, expanded):
            raise BadFile(EXPANDS_TOO_FAR)

    stream = io.BufferedReader(stored, _SAMPLE_BYTES)
    if expand := _decompressor(stream):
        stream = io.BufferedReader(_Metered(expand, check_expansion), _SAMPLE_BYTES)
    encoding = _encoding(stream.peek(_SAMPLE_BYTES))
    return io.TextIOWrapper(stream, encoding, _STRAY_BYTES if encoding.startswith("utf-8") else "replace")


def lines(text: TextIO) -> Iterator[str]:
    while line := text.readline(MAX_RECORD_CHARACTERS + 1):
        if len(line) > MAX_RECORD_CHARACTERS:
            raise BadFile(f"{TOO_LARGE}; the rest of the file was not read")
        yield line


def _decompressor(stream: "io.BufferedReader[_Metered]") -> Callable[[int], bytes] | None:
    magic = stream.peek(4)
    if magic.startswith(zstandard.FRAME_HEADER):
        return zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True).read
    if magic.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=stream).read1
    if magic.startswith(b"PK\3\4"):
        raise BadFile("is a zip inside another file; unpack the outer one first")
    return None


def _encoding(sample: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if sample.startswith(mark):
            return encoding
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) / 8, 10 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    # A crash can leave a run of zeros in a transcript, so only zeros at the very start mean binary.
    if b"\0" in sample[:16] or sample.startswith(b"%PDF") or len(_CONTROL_BYTES.findall(sample)) > len(sample) / 20:
        raise Unrecognised("is a binary file, not text")
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    invalid = text.count("\ufffd") - sample.count("\ufffd".encode())
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return "utf-8" if invalid <= beyond_ascii / 2 else _code_page(sample)


def _code_page(sample: bytes) -> str:
    # Statistics are unreliable on a few accents, and Western text is by far the likeliest.
    if not _NOT_WESTERN.search(sample.decode("cp1252", "replace")):
        return "cp1252"
    from charset_normalizer import from_bytes

    whole_lines = sample.rpartition(b"\n")[0] if len(sample) == _SAMPLE_BYTES else b""
    best = from_bytes(whole_lines or sample, cp_isolation=_CODE_PAGES).best()
    if best is None:
        raise BadFile("is in an unknown character encoding; save it as UTF-8")
    return best.encoding
