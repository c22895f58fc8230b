"""A request's body as a file, in a scratch folder."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import anyio
from starlette.requests import Request

from cingulum.serving import limits

ZIP_SIGNATURE = b"PK\x03\x04"
NAME_BYTES = 200


@contextmanager
def scratch() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="cingulum-"))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


async def receive(request: Request, folder: Path, name: str | None, unnamed: str, most: int) -> tuple[Path, str]:
    """The file, and a digest of the request."""
    path, digest = folder / ".arriving", hashlib.sha256(request.url.query.encode())
    async with await anyio.open_file(path, "wb") as file:
        async for piece in limits.pieces(request, most):
            digest.update(piece)
            await file.write(piece)
    # An importer looks beside a file and one folder up, where it must find nothing of anybody else's.
    (folder / "upload").mkdir()
    return path.rename(folder / "upload" / _file_name(name, path, unnamed)), digest.hexdigest()


def _file_name(given: str | None, content: Path, unnamed: str) -> str:
    """Its suffix tells the format, and a note takes its title from it."""
    name = re.sub(r"[\0-\x1f:]", "", re.split(r"[/\\]", given or "")[-1]).lstrip(". ")
    if name := name.encode(errors="ignore")[-NAME_BYTES:].decode(errors="ignore").lstrip(". "):
        return name
    with content.open("rb") as file:
        return "upload.zip" if file.read(len(ZIP_SIGNATURE)) == ZIP_SIGNATURE else unnamed
