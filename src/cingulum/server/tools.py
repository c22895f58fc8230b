"""MCP over streamable HTTP. The tools are those of stdio, on a stand-in brain that goes the way of the JSON API."""

from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from typing import Any, cast

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.types import Message, Receive, Scope, Send

from cingulum.api.calls import CALLS, LOCAL_ONLY, SUBJECTS
from cingulum.api.codec import check_nesting, shape
from cingulum.brain import Brain
from cingulum.errors import Error, Forbidden
from cingulum.mcp import server as stdio
from cingulum.records import MAX_REQUEST_BYTES
from cingulum.server.callers import Caller
from cingulum.server.door import Door
from cingulum.server.service import Service
from cingulum.serving import limits
from cingulum.serving.failures import told

PATH = "/mcp"
_caller: ContextVar[Caller] = ContextVar("caller")


class _CallersBrain:
    """Whatever is called on it is called for this request's caller, within their role."""

    def __init__(self, service: Service, subject: str = "") -> None:
        self._service, self._subject = service, subject
        self.settings, self.clock = service.tenants.settings, service.tenants.clock

    @property
    def scope(self) -> str:
        return _caller.get().scope

    def __getattr__(self, member: str) -> Any:
        name = f"{self._subject}.{member}" if self._subject else member
        if name in SUBJECTS:
            return _CallersBrain(self._service, name)
        if name in LOCAL_ONLY:
            raise Forbidden(LOCAL_ONLY[name])
        if name not in CALLS:
            raise AttributeError(name)
        return self._call(name) if shape(name).is_property else partial(self._call, name)

    def _call(self, name: str, /, *arguments: Any, **options: Any) -> Any:
        call, given = CALLS[name], shape(name).named(*arguments, **options)
        if any(given.get(each) is not None for each in (call.upload, call.download, *call.local)):
            raise Forbidden(f"a server cannot reach your files; send the file to /v1/{name}, or use `cingulum mcp`")
        try:
            return self._service.call(_caller.get(), call, given)
        except (Error, OSError) as error:
            raise self._service.discretion.error(told(error, PATH)) from None


class Tools:
    """It keeps no sessions, so any server can answer any request, and no caller can take up another's."""

    def __init__(self, door: Door) -> None:
        self._door = door

        class Shared(MCPServer):
            async def call_tool(self, name: str, arguments: dict[str, Any], context: Context | None = None) -> Any:
                assert context and context.request_context.request
                before = _caller.set(context.request_context.request.scope["caller"])
                try:
                    return await super().call_tool(name, arguments, context)
                except UnexpectedToolError as error:  # The SDK would log its message.
                    raise ToolError(str(door.service.discretion.error(told(error.__cause__ or error, PATH)))) from None
                finally:
                    _caller.reset(before)

        self.server = Shared(**stdio.ABOUT, log_level=None, subscriptions=False)
        stdio.equip(self.server, cast(Brain, _CallersBrain(door.service)), lambda: f"mcp-{_caller.get().token.id}")
        self.server.streamable_http_app(
            json_response=True,
            stateless_http=True,
            max_request_body_size=MAX_REQUEST_BYTES,
            # The guard has made these checks, for every route alike.
            transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        caller = await self._door.caller(request := Request(scope, receive))
        # Whoever holds the token, it is a model that calls a tool.
        scope["caller"] = replace(caller, role="reader" if caller.role == "reader" else "agent", origin="agent")
        unread = [await limits.body(request)]
        await self._door.quickly(check_nesting, unread[0])

        async def again() -> Message:
            return {"type": "http.request", "body": unread.pop()} if unread else await receive()

        await self.server.session_manager.handle_request(scope, again, send)
