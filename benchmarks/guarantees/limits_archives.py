"""Archives that expand without end, lie about their size, or lead out of their folder."""

import stat
import struct
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path

import zstandard

from benchmarks.guarantees.limits_child import MB

TURN = b'{"role": "user", "content": "I live in Ghent"}\n'
SKILL = b"---\nname: tidy\ndescription: Tidy a folder\n---\nSort the files.\n"
# Several times the cap on memory.
EXPANDED_MEGABYTES = 2_000


def file(name: str, chunks: Iterable[bytes]) -> Path:
    with (path := Path(name).absolute()).open("wb") as written:
        written.writelines(chunks)
    return path


def zipped(members: Mapping[str, bytes], links: Mapping[str, str] = {}, method: int = zipfile.ZIP_STORED) -> Path:
    with zipfile.ZipFile(path := Path("all.zip").absolute(), "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
        for name, target in links.items():
            (link := zipfile.ZipInfo(name)).external_attr = (stat.S_IFLNK | 0o777) << 16
            archive.writestr(link, target)
    return path


def _deflated(start: bytes, fill: bytes, megabytes: int = EXPANDED_MEGABYTES) -> bytes:
    """After a full flush a block stands alone, so it can be repeated instead of compressed again."""
    packer = zlib.compressobj(wbits=-15)
    opening, block = (packer.compress(each) + packer.flush(zlib.Z_FULL_FLUSH) for each in (start, fill * MB))
    return opening + block * megabytes + packer.flush()


def endless_gzip(start: bytes = TURN, fill: bytes = b" ") -> Path:
    return file("chat.jsonl.gz", [b"\x1f\x8b\x08\0\0\0\0\0\0\3", _deflated(start, fill)])


def endless_zstd(start: bytes = TURN, fill: bytes = b" ") -> Path:
    return file("chat.jsonl.zst", [zstandard.compress(start), zstandard.compress(fill * MB) * EXPANDED_MEGABYTES])


def endless_zip(name: str, claimed: int = EXPANDED_MEGABYTES * MB, beside: Mapping[str, bytes] = {}) -> Path:
    """Its last member is stored as it is, and then marked as deflated and of the claimed size."""
    path = zipped({**beside, name: _deflated(TURN, b" ")})
    return _relabelled(path, zipfile.ZIP_DEFLATED, claimed)


def lying_bzip2(name: str, beside: Mapping[str, bytes] = {}) -> Path:
    return _relabelled(zipped({**beside, name: b" " * MB}, method=zipfile.ZIP_BZIP2), zipfile.ZIP_BZIP2, 50)


def overlapping(copies: int = 200) -> Path:
    """Many names for one member, which alone is modest."""
    path = _relabelled(zipped({"a.jsonl": _deflated(TURN, b" ", 50)}), zipfile.ZIP_DEFLATED, 50 * MB)
    return listed_again(path, copies)


def listed_again(path: Path, copies: int) -> Path:
    data = path.read_bytes()
    start, end = data.rindex(b"PK\1\2"), data.rindex(b"PK\5\6")
    count = min(copies, 0xFFFF)
    closing = struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, count, count, (end - start) * copies, start, 0)
    return file(path.name, [data[:start], data[start:end] * copies, closing])


def _relabelled(path: Path, method: int, size: int) -> Path:
    data = bytearray(path.read_bytes())
    entry = data.rindex(b"PK\1\2")
    struct.pack_into("<H", data, entry + 10, method)
    struct.pack_into("<L", data, entry + 24, size)
    return file(path.name, [bytes(data)])
