"""Uploads and downloads, in place of the paths that a caller may not name. They pass through a scratch folder."""

import hashlib
import json
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import anyio
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.types import Receive, Scope, Send

from cingulum.api import wire
from cingulum.api.calls import Call
from cingulum.api.codec import shape
from cingulum.server import limits
from cingulum.server.callers import Caller
from cingulum.server.door import Door

ZIP_SIGNATURE = b"PK\x03\x04"
NAME_BYTES = 200


async def upload(door: Door, caller: Caller, call: Call, request: Request) -> bytes:
    given = caller.permitted(call, shape(call.name).read_query(dict(request.query_params)))
    name = given.get("name") if "name" in shape(call.name).signature.parameters else given.pop("name", None)
    with _scratch() as folder:
        path, digest = folder / ".arriving", hashlib.sha256(request.url.query.encode())
        async with await anyio.open_file(path, "wb") as file:
            async for piece in limits.pieces(request, door.settings.upload_megabytes * 10**6):
                digest.update(piece)
                await file.write(piece)
        # An importer looks beside a file and one folder up, where it must find nothing of anybody else's.
        (folder / "upload").mkdir()
        given[call.upload] = path.rename(folder / "upload" / _file_name(name, path, call))
        key = request.headers.get(wire.KEY, "")
        return await door.working(door.service.answer, caller, call, given, key, digest.hexdigest())


class Download:
    """A response, which holds its scratch folder until it has been sent."""

    def __init__(self, door: Door, caller: Caller, call: Call, given: dict[str, Any]) -> None:
        self._door, self._caller, self._call, self._given = door, caller, call, given

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with _scratch() as folder:
            answer = await self._door.working(self._pack, folder)
            name, headers = f"{self._call.name}.zip", {wire.ANSWER: json.dumps(json.loads(answer))}
            response = FileResponse(folder / "all.zip", headers=headers, media_type="application/zip", filename=name)
            # Each download is made afresh, so a range of it means nothing.
            await response({**scope, "headers": []}, receive, send)

    def _pack(self, folder: Path) -> bytes:
        made = folder / "made"
        value = self._door.service.call(self._caller, self._call, {**self._given, self._call.download: made})
        with zipfile.ZipFile(folder / "all.zip", "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for path in sorted(made.rglob("*")):
                archive.write(path, path.relative_to(made))
        return shape(self._call.name).write_answer(Path(value).name if isinstance(value, str | Path) else value)


@contextmanager
def _scratch() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="cingulum-"))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _file_name(given: str | None, content: Path, call: Call) -> str:
    """Its suffix tells the format, and a note takes its title from it."""
    name = re.sub(r"[\0-\x1f:]", "", re.split(r"[/\\]", given or "")[-1]).lstrip(". ")
    if name := name.encode(errors="ignore")[-NAME_BYTES:].decode(errors="ignore").lstrip(". "):
        return name
    with content.open("rb") as file:
        start = file.read(len(ZIP_SIGNATURE))
    if start == ZIP_SIGNATURE:
        return "upload.zip"
    return {"skills.install": "SKILL.md", "import_from": "upload.json"}.get(call.name, "untitled")
