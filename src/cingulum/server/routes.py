"""The routes: one for each call in the table, and the server's own."""

import threading
import time
from collections.abc import Awaitable, Callable
from functools import cache
from importlib.metadata import version
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from cingulum.api import wire
from cingulum.api.calls import CALLS, Call
from cingulum.api.codec import shape
from cingulum.errors import StorageError
from cingulum.server import openapi, transfers
from cingulum.server.callers import Caller
from cingulum.server.door import Door
from cingulum.server.metrics import Metrics
from cingulum.serving import limits
from cingulum.store.store import Store
from cingulum.tenants import Tenants

# Anybody may ask whether the server is ready, so the asking must not cost a write each time.
READY_SECONDS = 1.0


class Readiness:
    def __init__(self, tenants: Tenants) -> None:
        self._tenants = tenants
        self._lock = threading.Lock()
        self._until = 0.0
        self._failure = ""

    def check(self) -> None:
        with self._lock:
            if time.monotonic() >= self._until:
                try:
                    Store.open(self._tenants.database).try_writing()
                    self._failure = ""
                except StorageError as error:
                    self._failure = str(error)
                self._until = time.monotonic() + READY_SECONDS
            if self._failure:
                raise StorageError(self._failure)


def routes(door: Door, metrics: Metrics) -> list[Route]:
    readiness, document = Readiness(door.service.tenants), cache(lambda: to_json(openapi.document()))

    async def live(_: Request) -> Response:
        return _json(b'{"status":"live"}')

    async def ready(_: Request) -> Response:
        await door.quickly(readiness.check)
        return _json(b'{"status":"ready"}')

    async def described(_: Request) -> Response:
        return _json(await door.working(document))

    async def measured(request: Request) -> Response:
        (await door.caller(request)).require("admin", "/metrics")
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    async def whoami(request: Request) -> Response:
        caller = await door.caller(request)
        return _json(to_json(wire.Identity(caller.token.owner, caller.role, caller.token.organisations, running)))

    running = version("cingulum")
    return [
        *(Route(wire.PREFIX + name, _endpoint(door, call), methods=["POST"]) for name, call in CALLS.items()),
        Route(wire.PREFIX + "whoami", whoami),
        Route("/health/live", live),
        Route("/health/ready", ready),
        Route("/metrics", measured),
        Route("/openapi.json", described),
    ]


def _endpoint(door: Door, call: Call) -> Callable[[Request], Awaitable[Any]]:
    def answer(caller: Caller, body: bytes, key: str) -> bytes:
        given = shape(call.name).read_arguments(body)
        return door.service.answer(caller, call, given, key, repr(sorted(given.items())) if key else "")

    async def endpoint(request: Request) -> Any:
        caller = await door.caller(request)
        caller.require(call.role, call.name)
        if call.upload:
            return _json(await transfers.upload(door, caller, call, request))
        body = await limits.body(request)
        if call.download:
            return transfers.Download(door, caller, call, await door.working(shape(call.name).read_arguments, body))
        return _json(await door.working(answer, caller, body, request.headers.get(wire.KEY, "")))

    return endpoint


def _json(body: bytes) -> Response:
    return Response(body, media_type="application/json")
