"""Carries a handler's answer from its thread to the browser, whole or line by line."""

import json
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

import anyio
import anyio.from_thread
from starlette.responses import Response
from starlette.types import Message, Receive, Send

from cingulum.errors import Error
from cingulum.web.rendering import sentence
from cingulum.web.visit import Left, Stream

_HEADERS = [(b"content-type", b"application/x-ndjson"), (b"x-accel-buffering", b"no")]
# A browser that reads nothing must not hold a thread for ever.
STALLED_SECONDS = 60


class Lines:
    """`pour` runs in the handler's thread, while that holds the brain."""

    def __init__(self, receive: Receive, send: Send, told: Callable[[Exception], Error]) -> None:
        self._receive, self._send, self._told = receive, send, told
        self._has_left = False

    async def around(self, answering: Callable[[], Awaitable[Response | None]]) -> Response | None:
        failure, response = None, None
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._listen)
            try:
                response = await answering()
            except Exception as error:  # noqa: BLE001  The group would wrap it in another.
                failure = error
            tasks.cancel_scope.cancel()
        if failure:
            raise failure
        return response

    def pour(self, stream: Stream) -> None:
        with suppress(Left):
            self._put({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            try:
                stream.work(self._emit)
            except Left:
                raise
            except Exception as error:  # noqa: BLE001  The status has been sent, so the last line says it.
                self._emit({"error": sentence(self._told(error))})
            self._put({"type": "http.response.body"})

    def _emit(self, line: Mapping[str, Any]) -> None:
        self._put({"type": "http.response.body", "body": f"{json.dumps(line)}\n".encode(), "more_body": True})

    def _put(self, message: Message) -> None:
        if not self._has_left:
            anyio.from_thread.run(self._sending, message)
        if self._has_left:
            raise Left("the browser stopped listening")

    async def _sending(self, message: Message) -> None:
        with anyio.move_on_after(STALLED_SECONDS) as waiting:
            await self._send(message)
        self._has_left |= waiting.cancelled_caught

    async def _listen(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass
        self._has_left = True
