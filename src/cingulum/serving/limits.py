"""Bounds on how often a caller may ask, and on how much a request may hold."""

import math
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable

import anyio
from starlette.requests import Request

from cingulum.errors import Busy, InvalidInput, TooLarge
from cingulum.records import MAX_REQUEST_BYTES

# Whoever was heard from longest ago is forgotten first, and so starts afresh.
MOST_COUNTED = 50_000
STALLED_SECONDS = 60


class Throttled(Busy):
    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(f"{message}; try again in {seconds} s")
        self.seconds = seconds


class Allowance:
    """So many a minute for each name, all of which may come at once. It belongs to the event loop, so has no lock."""

    def __init__(self, a_minute: int, refusal: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._most, self._refusal, self._clock = a_minute, refusal, clock
        self._left: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def spend(self, name: str) -> None:
        if not self._most:
            return
        now, rate = self._clock(), self._most / 60
        left, then = self._left.get(name, (self._most, now))
        if (left := min(self._most, left + (now - then) * rate)) < 1:
            raise Throttled(self._refusal, math.ceil((1 - left) / rate))
        self._left[name] = left - 1, now
        self._left.move_to_end(name)
        if len(self._left) > MOST_COUNTED:
            self._left.popitem(last=False)


async def pieces(request: Request, most: int) -> AsyncIterator[bytes]:
    """The body as it comes. It is counted too, since a chunked one declares no length."""
    refusal = f"this request can have {most / 1e6:g} MB"
    if int(request.headers.get("content-length") or 0) > most:
        raise TooLarge(refusal)
    size, stream = 0, request.stream()
    while True:
        with anyio.move_on_after(STALLED_SECONDS) as waiting:
            piece = await anext(stream, None)
        if waiting.cancelled_caught:
            raise InvalidInput(f"the body stalled for {STALLED_SECONDS} s")
        if piece is None:
            return
        if (size := size + len(piece)) > most:
            raise TooLarge(refusal)
        yield piece


async def body(request: Request) -> bytes:
    return b"".join([piece async for piece in pieces(request, MAX_REQUEST_BYTES)])
