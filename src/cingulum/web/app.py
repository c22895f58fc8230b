"""The pages as an ASGI application, whoever lets the visitors in."""

import mimetypes
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route, Router
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from cingulum.api import wire
from cingulum.errors import Error, Forbidden, NotFound, Unauthorized
from cingulum.serving import uploads
from cingulum.serving.answering import Sending
from cingulum.serving.failures import told
from cingulum.web import forms, pages, rendering
from cingulum.web.routes import Action, Page
from cingulum.web.streaming import Lines
from cingulum.web.visit import Stream, Visit, Visitor, without_notice

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
PROBLEM_CHARACTERS = 300
_HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    # The address holds the local token, so no other site may be told of it.
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


class Pages:
    """`working` runs a function in a thread, and `discreet` takes from an error what the visitor must not learn."""

    def __init__(
        self,
        base: str,
        admit: Callable[[Request], Awaitable[Visitor]],
        working: Callable[..., Awaitable[Response | None]],
        discreet: Callable[[Error], Error] = lambda error: error,
        more: Sequence[BaseRoute] = (),
    ) -> None:
        self.base, self.admit, self.working, self.discreet = base, admit, working, discreet
        ours = [
            Route(each.path, _Endpoint(self, each), methods=["GET" if isinstance(each, Page) else "POST"])
            for each in pages.ROUTES
        ]
        # Windows' registry often calls these plain text, and a browser that is told not to guess then refuses them.
        mimetypes.add_type("text/javascript", ".js")
        mimetypes.add_type("text/css", ".css")
        static = Mount("/static", StaticFiles(directory=rendering.FOLDER / "static"))
        self._router = Router([*more, *ours, static], redirect_slashes=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        sending = Sending(send, _HEADERS)
        try:
            await self._router(inner := {**scope, "app": self}, receive, sending)
        except ClientDisconnect:
            pass
        except Exception as error:  # noqa: BLE001  The last stop: nothing may reach the log with its message.
            failure = await self._failure(error, Request(inner))
            if not sending.status:
                await failure(scope, receive, sending)

    def told(self, error: Exception) -> Error:
        if isinstance(error, HTTPException):
            return NotFound("there is no such page")
        return self.discreet(told(error, "the web page"))

    async def _failure(self, error: Exception, request: Request) -> Response:
        said, visitor = self.told(error), request.scope.get("visitor")
        if isinstance(error, HTTPException):
            with suppress(Error):
                visitor = await self.admit(request)
        template = "sign_in.html" if isinstance(said, Unauthorized) else "failure.html"
        response = rendering.page(template, self.base, visitor, {"problem": str(said)}, wire.status_of(said))
        # For a script that expected lines of JSON.
        response.headers["X-Problem"] = quote(rendering.sentence(said)[:PROBLEM_CHARACTERS], errors="replace")
        return response


class _Endpoint:
    def __init__(self, pages: Pages, route: Page | Action) -> None:
        self._pages, self._route = pages, route

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, route, upload = Request(scope, receive), self._route, None
        scope["visitor"] = visitor = await self._pages.admit(request)
        fields = forms.Fields(request.query_params.multi_items())
        here = f"{quote(scope['path'].removeprefix(self._pages.base))}?{scope['query_string'].decode('latin-1')}"
        with ExitStack() as kept:
            if isinstance(route, Action):
                fields = fields if route.upload else await forms.read(request)
                forms.check(request, fields, visitor)
                if not visitor.may_write:
                    raise Forbidden("this token can look but not change; that takes one with the role person")
                here = forms.came_from(fields)
                if route.upload:
                    folder, most = kept.enter_context(uploads.scratch()), visitor.upload_bytes
                    upload, _ = await uploads.receive(request, folder, fields.get("name"), "upload.json", most)
            lines = Lines(receive, send, self._pages.told)
            answer = partial(self._answer, request, visitor, fields, without_notice(here), upload, lines)
            if response := await lines.around(partial(self._pages.working, answer)):
                await response(scope, receive, send)

    def _answer(
        self, request: Request, visitor: Visitor, fields: forms.Fields, here: str, upload: Path | None, lines: Lines
    ) -> Response | None:
        with visitor.using() as brain, brain._desk.looking(isinstance(self._route, Page)):
            visit = Visit(
                brain=brain,
                visitor=visitor,
                base=self._pages.base,
                here=here,
                params=request.path_params,
                fields=fields,
                told=self._pages.discreet,
                upload=upload,
            )
            if isinstance(answer := self._route.handler(visit), Stream):
                lines.pour(answer)
                return None
            return answer
