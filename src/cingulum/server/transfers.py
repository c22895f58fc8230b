"""Uploads and downloads, in place of the paths that a caller may not name. They pass through a scratch folder."""

import json
import zipfile
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.types import Receive, Scope, Send

from cingulum.api import wire
from cingulum.api.calls import Call
from cingulum.api.codec import shape
from cingulum.server.callers import Caller
from cingulum.server.door import Door
from cingulum.serving import uploads

_UNNAMED = {"skills.install": "SKILL.md", "import_from": "upload.json"}


async def upload(door: Door, caller: Caller, call: Call, request: Request) -> bytes:
    given = caller.permitted(call, shape(call.name).read_query(dict(request.query_params)))
    name = given.get("name") if "name" in shape(call.name).signature.parameters else given.pop("name", None)
    unnamed, most = _UNNAMED.get(call.name, "untitled"), door.settings.upload_megabytes * 10**6
    with uploads.scratch() as folder:
        given[call.upload], digest = await uploads.receive(request, folder, name, unnamed, most)
        return await door.working(door.service.answer, caller, call, given, request.headers.get(wire.KEY, ""), digest)


class Download:
    """A response, which holds its scratch folder until it has been sent."""

    def __init__(self, door: Door, caller: Caller, call: Call, given: dict[str, Any]) -> None:
        self._door, self._caller, self._call, self._given = door, caller, call, given

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with uploads.scratch() as folder:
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
