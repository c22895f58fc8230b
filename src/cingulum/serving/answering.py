"""The headers that go with every answer."""

from collections.abc import Sequence

from starlette.types import Message, Send

PRIVATE = ((b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff"))


class Sending:
    """A `send` that adds headers to the answer. `status` is 0 until the answer has begun."""

    def __init__(self, send: Send, headers: Sequence[tuple[bytes, bytes]]) -> None:
        self._send, self._headers = send, headers
        self.status = 0

    async def __call__(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.status, message["headers"] = message["status"], [*message.get("headers", ()), *self._headers]
        await self._send(message)
