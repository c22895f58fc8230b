"""tantivy ends each file with a checksum, and never looks at it when reading: changed bytes can crash the process."""

import json
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

META = "meta.json"
# What an opening checks, smallest files first: about ten milliseconds' worth. `doctor` checks them all.
QUICK_BYTES = 8_000_000
_PARTS = ("idx", "pos", "term", "store", "fast", "fieldnorm")
# After the footer's JSON come its length and a magic number.
_TAIL_BYTES = 8


def segment_files(folder: Path) -> Iterator[Path]:
    """Those of the last commit. It raises ValueError if their list is garbled."""
    try:
        for segment in json.loads((folder / META).read_bytes())["segments"]:
            name, deletes = segment["segment_id"].replace("-", ""), segment["deletes"]
            yield from (folder / f"{name}.{part}" for part in _PARTS)
            if deletes:
                yield folder / f"{name}.{deletes['opstamp']}.del"
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"{META} is garbled") from error


def quick_look(folder: Path) -> Path | None:
    """A damaged file, if one is found. One that is gone may just have been merged, and is left to tantivy."""
    with suppress(FileNotFoundError):
        left = QUICK_BYTES
        for size, path in sorted((path.stat().st_size, path) for path in segment_files(folder)):
            if (left := left - size) >= 0 and not is_intact(path):
                return path
    return None


def is_intact(path: Path) -> bool:
    data = memoryview(path.read_bytes())
    end = len(data) - _TAIL_BYTES - int.from_bytes(data[-_TAIL_BYTES:][:4], "little")
    try:
        return end >= 0 and bool(json.loads(bytes(data[end:-_TAIL_BYTES]))["crc"] == zlib.crc32(data[:end]))
    except (ValueError, KeyError, TypeError):
        return False
