"""Rows read straight off the leaf pages of an SQLite file, for when the pages that lead to them are lost.

SQLite's own `.recover` is part of its shell, which Python does not have. The layout is that of its file format.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from cingulum.store.damage.looking import lenient

# SQLite's default, which we never change. A damaged header cannot be asked.
PAGE_BYTES = 4096
_TABLE_LEAF = 0x0D
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_FLOAT, _FIRST_SIZED = 7, 12
_MOST_LOCAL, _LEAST_LOCAL = PAGE_BYTES - 35, (PAGE_BYTES - 12) * 32 // 255 - 23


def rows(path: Path) -> Iterator[tuple[Any, ...]]:
    """Of every table that has row ids. Deleted rows are not among them, since the record zeroes what it frees."""
    with path.open("rb") as file:
        for number in range(2, path.stat().st_size // PAGE_BYTES + 1):
            page = _page(file, number)
            if page[0] != _TABLE_LEAF:
                continue
            for cell in range(min(int.from_bytes(page[3:5]), PAGE_BYTES // 2)):
                with suppress(IndexError, KeyError, ValueError, struct.error):
                    yield _values(_payload(file, page, int.from_bytes(page[8 + 2 * cell : 10 + 2 * cell])))


def _page(file: BinaryIO, number: int) -> bytes:
    file.seek((number - 1) * PAGE_BYTES)
    return file.read(PAGE_BYTES)


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    return value << 8 | data[at + 8], at + 9


def _payload(file: BinaryIO, page: bytes, at: int) -> bytes:
    size, at = _varint(page, at)
    _, at = _varint(page, at)
    if size <= _MOST_LOCAL:
        return page[at : at + size]
    local = _LEAST_LOCAL + (size - _LEAST_LOCAL) % (PAGE_BYTES - 4)
    local = local if local <= _MOST_LOCAL else _LEAST_LOCAL
    payload, following, seen = bytearray(page[at : at + local]), int.from_bytes(page[at + local :][:4]), {0}
    while len(payload) < size:
        if following in seen or not (overflow := _page(file, following)):
            raise ValueError("the row's other pages are lost")
        seen.add(following)
        payload += overflow[4:]
        following = int.from_bytes(overflow[:4])
    return bytes(payload[:size])


def _values(payload: bytes) -> tuple[Any, ...]:
    header_end, at = _varint(payload, 0)
    start, found = header_end, list[Any]()
    while at < header_end:
        kind, at = _varint(payload, at)
        if kind in _CONSTANTS:
            found.append(_CONSTANTS[kind])
            continue
        size = (kind - _FIRST_SIZED) // 2 if kind >= _FIRST_SIZED else 8 if kind == _FLOAT else _INTEGER_BYTES[kind]
        data, start = payload[start : start + size], start + size
        if kind >= _FIRST_SIZED:
            found.append(lenient(data) if kind % 2 else data)
        else:
            found.append(struct.unpack(">d", data)[0] if kind == _FLOAT else int.from_bytes(data, signed=True))
    if start != len(payload):
        raise ValueError("the row's parts do not add up")
    return tuple(found)
