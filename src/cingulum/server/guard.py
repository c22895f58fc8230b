"""What stands round every request: the Host and Origin checks, errors as JSON, the metrics and the log."""

import logging
import time
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from cingulum.api import wire
from cingulum.errors import Error, Forbidden, InvalidInput, NotFound
from cingulum.server.discretion import Discretion
from cingulum.server.metrics import Metrics
from cingulum.server.page import BASE
from cingulum.serving.answering import PRIVATE, Sending
from cingulum.serving.failures import told

log = logging.getLogger("cingulum.server")

LOOPBACK = ("127.0.0.1", "localhost", "::1")
# A prober names a machine by whatever address it has.
_FOR_ANY_HOST = ("/health/live", "/health/ready")
MISDIRECTED, CLIENT_LEFT = 421, 499


class Guard:
    def __init__(
        self,
        app: ASGIApp,
        paths: Collection[str],
        hosts: Collection[str],
        origins: Collection[str],
        metrics: Metrics,
        discretion: Discretion,
    ) -> None:
        self._app, self._paths, self._metrics, self._discretion = app, frozenset(paths), metrics, discretion
        self._hosts = {*LOOPBACK, *(_host_name(each) or each for each in hosts)}
        self._origins = {each.lower().rstrip("/") for each in origins}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began, sending = time.perf_counter(), Sending(send, PRIVATE)
        # A path that is not ours is the caller's text, which belongs neither in a label nor in the log.
        route = scope["path"] if scope["path"] in self._paths else BASE if _is_page(scope["path"]) else "other"
        self._metrics.in_flight.inc()
        try:
            await (self._refusal(scope) or self._app)(scope, receive, sending)
        except ClientDisconnect:
            pass
        except Exception as error:  # noqa: BLE001  The last stop: nothing may reach the log with its message.
            failure = self._failure(error, route)
            if not sending.status:
                await failure(scope, receive, sending)
        finally:
            seconds, status = time.perf_counter() - began, sending.status or CLIENT_LEFT
            self._metrics.in_flight.dec()
            self._metrics.count(route, status, seconds)
            log.info("%s %d %.0f ms token=%s", route, status, seconds * 1000, scope.get("token", "-"))
        return None

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        if _host_name(headers.get("host", "")) not in self._hosts and scope["path"] not in _FOR_ANY_HOST:
            return _response(Forbidden("the server does not answer to that name; add it to server.hosts"), MISDIRECTED)
        # The web page checks for itself that a request comes from it.
        if "origin" in headers and headers["origin"].lower() not in self._origins and not _is_page(scope["path"]):
            return _response(Forbidden("requests from that web page are refused; add it to server.origins"))
        return None

    def _failure(self, error: Exception, route: str) -> Response:
        if isinstance(error, HTTPException):
            if error.status_code == 404:
                return _response(NotFound("the server has no such call; /openapi.json lists them"))
            return _response(InvalidInput(error.detail), error.status_code, dict(error.headers or {}))
        return _response(self._discretion.error(told(error, route)))


def _response(error: Error, status: int | None = None, headers: dict[str, str] | None = None) -> Response:
    status, headers = status or wire.status_of(error), headers or {}
    if status in (429, 503):
        headers["Retry-After"] = str(getattr(error, "seconds", 1))
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(wire.write_error(error), status, headers, "application/json")


def _host_name(host: str) -> str | None:
    try:
        return None if "@" in host or "/" in host else urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _is_page(path: str) -> bool:
    return path == BASE or path.startswith(f"{BASE}/")
