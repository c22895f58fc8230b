"""Opens and reads zips in bounded memory, whatever their headers claim."""

import io
import stat
import zipfile
from pathlib import Path

from cingulum.errors import InvalidInput
from cingulum.records import MAX_NESTING

# Room for some 150,000 files. Listed, they take ten times as much memory.
MAX_LISTING_BYTES = 20_000_000
_ENCRYPTED = 0x1


class _Modest(io.FileIO):
    """zipfile reads the whole list of files at once, and has no way to ask for its size first."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > MAX_LISTING_BYTES:
            raise InvalidInput(
                f"holds too many files: a zip's list of them can have {MAX_LISTING_BYTES // 10**6} MB; unpack it first"
            )
        return super().read(size)


def members(path: Path) -> list[zipfile.ZipInfo]:
    with _Modest(path) as file, zipfile.ZipFile(file) as archive:
        listed = archive.infolist()
    if any(each.filename.count("/") + each.filename.count("\\") > MAX_NESTING for each in listed):
        raise InvalidInput(f"has folders nested more than {MAX_NESTING} deep")
    return listed


def obstacle(member: zipfile.ZipInfo) -> str:
    """Why it cannot be read, if it cannot."""
    if member.flag_bits & _ENCRYPTED:
        return "is protected by a password; unpack the zip first"
    if stat.S_ISLNK(member.external_attr >> 16):
        return "is a link, not a file"
    # Python cannot bound the memory that the other methods use while they expand.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "uses an unusual compression method; unpack the zip first"
    return ""


def read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """`ZipFile.read` would expand up to a gigabyte before it cut that down to the claimed size."""
    if cause := obstacle(member):
        raise InvalidInput(f"its zip {cause}")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
