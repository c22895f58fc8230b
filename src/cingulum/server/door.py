"""From a request to its caller, and from the event loop to a thread."""

from collections.abc import Callable
from typing import Any, TypeVar

import anyio.to_thread
from starlette.requests import Request

from cingulum.errors import Unauthorized
from cingulum.server.callers import Caller
from cingulum.server.service import Service
from cingulum.serving.limits import Allowance
from cingulum.store import tokens

T = TypeVar("T")
# Logins and health checks have threads of their own, so that slow calls do not hold them up.
QUICK_THREADS = 4


class Door:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.settings = chosen = service.tenants.settings.server
        self._requests = Allowance(chosen.requests_a_minute, "this token is over its rate")
        self._failures = Allowance(chosen.failed_logins_a_minute, "too many unknown tokens came from this address")
        self._working = anyio.CapacityLimiter(max(1, chosen.threads))
        self._quick = anyio.CapacityLimiter(QUICK_THREADS)

    async def caller(self, request: Request) -> Caller:
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secret.strip():
            raise Unauthorized("this needs a token, as `Authorization: Bearer …`; `cingulum tokens create` makes one")
        return Caller.of(await self.token(request, secret), request.headers)

    async def token(self, request: Request, secret: str) -> tokens.Token:
        asked = (record := self.service.tenants.database), secret.strip()
        # SQLite's readers never wait, and this read costs a fifth of the way to a thread and back.
        if not (token := tokens.find(*asked) if record.is_sqlite else await self.quickly(tokens.find, *asked)):
            # A good token still gets in, so that nobody can lock out those who share their address.
            self._failures.spend(request.client.host if request.client else "")
            raise Unauthorized("the server does not know this token, or it was revoked")
        request.scope["token"] = token.id
        self._requests.spend(token.id)
        return token

    async def working(self, function: Callable[..., T], *arguments: Any) -> T:
        return await anyio.to_thread.run_sync(function, *arguments, limiter=self._working)

    async def quickly(self, function: Callable[..., T], *arguments: Any) -> T:
        return await anyio.to_thread.run_sync(function, *arguments, limiter=self._quick)
