"""The page for one person, on loopback.

The token is the first step of every address. A cookie would also go to every other port of this machine.
"""

import hmac
import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial

import anyio.to_thread
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.routing import Router
from starlette.types import Receive, Scope, Send

from cingulum.brain import Brain
from cingulum.serving.answering import PRIVATE, Sending
from cingulum.serving.listener import Listener
from cingulum.settings import ServerSettings
from cingulum.tenants.pool import Pool
from cingulum.toolbox.heartbeat import Heartbeat
from cingulum.web.app import Pages
from cingulum.web.visit import Visitor

# The person's own disk is the only bound.
UPLOAD_BYTES = 10**12
STOP_SECONDS = 2
_REFUSAL = "This page needs the whole address that `cingulum ui` printed. It changes each time."


class LocalPage(Listener):
    """`opener` opens the brain as the person. `address` is the only way in."""

    def __init__(self, opener: Callable[[], AbstractContextManager[Brain]], port: int = 0) -> None:
        self._token, self._pool = secrets.token_urlsafe(24), Pool[Brain](1)
        self.using = partial(self._pool.using, "local", lambda _: opener())
        self._visitor = Visitor(
            secret=self._token,
            may_write=True,
            local=True,
            upload_bytes=UPLOAD_BYTES,
            using=self.using,
            renew=partial(self._pool.renew, "local"),
        )
        self._pages = Pages(f"/{self._token}", self._admit, anyio.to_thread.run_sync)
        super().__init__(self._answer, "127.0.0.1", port, replace(ServerSettings(), stop_seconds=STOP_SECONDS))
        self.address = f"{self.url}/{self._token}/"

    def run(self) -> None:
        heartbeat = Heartbeat(self._tend)
        heartbeat.start()
        try:
            super().run()
        finally:
            heartbeat.stop(STOP_SECONDS)
            self._pool.close()

    def _tend(self) -> list[str]:
        # As the person, a beat would use up reminders that nobody is there to be told.
        with self.using() as brain, brain._acting("page", brain.scope):
            brain.beat()
            return brain.extraction.run().failures if brain.models.invited else []

    async def _admit(self, _: Request) -> Visitor:
        return self._visitor

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await Router()(scope, receive, send)
        sending = Sending(send, PRIVATE)
        token, slash, _ = scope["path"].removeprefix("/").partition("/")
        if not hmac.compare_digest(token.encode(errors="replace"), self._token.encode()):
            return await PlainTextResponse(_REFUSAL, 403)(scope, receive, sending)
        if not slash:
            return await RedirectResponse(f"/{token}/")(scope, receive, sending)
        return await self._pages({**scope, "root_path": f"/{token}"}, receive, sending)
