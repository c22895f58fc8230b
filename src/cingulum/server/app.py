"""The ASGI application."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from starlette.routing import Route, Router
from starlette.types import Receive, Scope, Send

from cingulum.server import page, routes, tools
from cingulum.server.door import Door
from cingulum.server.guard import Guard
from cingulum.server.metrics import Metrics
from cingulum.server.service import Service
from cingulum.tenants import Tenants


class App:
    def __init__(self, tenants: Tenants, hosts: Collection[str] = ()) -> None:
        door, metrics, chosen = Door(Service(tenants)), Metrics(tenants), tenants.settings.server
        mcp = tools.Tools(door)

        @asynccontextmanager
        async def lifespan(_: object) -> AsyncIterator[None]:
            async with mcp.server.session_manager.run():
                yield

        self.routes = [*routes.routes(door, metrics), Route(tools.PATH, mcp, methods=["POST"])]
        router = Router([*self.routes, *page.routes(door)], redirect_slashes=False, lifespan=lifespan)
        paths, hosts = [each.path for each in self.routes], [*hosts, *chosen.hosts]
        self._guard = Guard(router, paths, hosts, chosen.origins, metrics, door.service.discretion)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # With an "app", the router raises its 404 and 405, and the guard words them as JSON.
        await self._guard({**scope, "app": self}, receive, send)
