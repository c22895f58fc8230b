"""Turns a file's bytes into text: compression, byte-order marks, code pages and line endings."""

import gzip
import io
from collections.abc import Callable, Iterator
from typing import IO, Any, TextIO

import zstandard

from cingulum.errors import InvalidInput
from cingulum.files import encodings
from cingulum.importers.limits import (
    EXPANDS_TOO_FAR,
    MAX_RECORD_CHARACTERS,
    TOO_LARGE,
    BadFile,
    Unrecognised,
    expands_too_far,
)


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

    stream = io.BufferedReader(stored, encodings.SAMPLE_BYTES)
    if expand := _decompressor(stream):
        stream = io.BufferedReader(_Metered(expand, check_expansion), encodings.SAMPLE_BYTES)
    try:
        encoding = encodings.detect(stream.peek(encodings.SAMPLE_BYTES))
    except encodings.Binary as error:
        raise Unrecognised(str(error)) from None
    except InvalidInput as error:
        raise BadFile(str(error)) from None
    return io.TextIOWrapper(stream, encoding, encodings.on_error(encoding))


def expanded_sizes(file: IO[bytes]) -> Iterator[int]:
    """How far a gzip or zstd file has expanded, step by step, with nothing kept. Other files give nothing."""
    size, expand = 0, _decompressor(io.BufferedReader(_Metered(file.read, lambda _: None)))
    while expand and (piece := expand(encodings.SAMPLE_BYTES)):
        yield (size := size + len(piece))


def lines(text: TextIO) -> Iterator[str]:
    while line := text.readline(MAX_RECORD_CHARACTERS + 1):
        if len(line) > MAX_RECORD_CHARACTERS:
            raise BadFile(f"{TOO_LARGE}; the rest of the file was not read")
        if line := without_marks(line):
            yield line


def without_marks(text: str) -> str:
    try:
        return encodings.without_marks(text)
    except InvalidInput as error:
        raise BadFile(str(error)) from None


def _decompressor(stream: "io.BufferedReader[_Metered]") -> Callable[[int], bytes] | None:
    magic = stream.peek(4)
    if magic.startswith(zstandard.FRAME_HEADER):
        return zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True).read
    if magic.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=stream).read1
    if magic.startswith(b"PK\3\4"):
        raise BadFile("is a zip inside another file; unpack the outer one first")
    return None
