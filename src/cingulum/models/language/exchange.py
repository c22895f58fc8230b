"""One request to one model. It is read on a thread of its own, so that it can be timed out or dropped at any moment."""

import re
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from cingulum.errors import ModelUnavailable
from cingulum.models.language.draft import Draft, Feature, encodable
from cingulum.models.language.messages import Prompt
from cingulum.models.language.spec import Spec
from cingulum.records import Piece

if TYPE_CHECKING:
    from ssl import SSLContext

    import httpx2

CONNECT_SECONDS = 10.0
_PROBE_SECONDS = 3.0
_LONGEST_REASON = 300
# The SDKs add headers from the environment, such as an organisation or a gateway's token, that are the maker's alone.
_NEUTRAL_HEADERS = ("host", "accept", "content-", "connection", "user-agent", "anthropic-version")
_TOO_LONG = re.compile(r"context[ _](size|length|window|limit)|(prompt|input) is too long", re.IGNORECASE)
_SENT, _ENDED, _DROPPED = object(), object(), object()


class Failure(Exception):
    """`is_passing` if the same request may work in a moment, and `wait` if the server said when."""

    def __init__(self, reason: str, *, is_passing: bool = False, status: int = 0, wait: float | None = None) -> None:
        super().__init__(reason)
        self.is_passing, self.status, self.wait = is_passing, status, wait

    @property
    def is_too_long(self) -> bool:
        return self.status == 413 or (self.status in (400, 422) and bool(_TOO_LONG.search(str(self))))


class Closed(ModelUnavailable):
    def __init__(self) -> None:
        super().__init__("the brain was closed before the model answered")


class Exchange:
    def __init__(self, spec: Spec, prompt: Prompt, without: frozenset[Feature]) -> None:
        try:
            self._secret = spec.secret()
            self._api = import_module(f"cingulum.models.language.{spec.sdk}_api")
        except ImportError as error:
            raise Failure(spec.without_sdk) from error
        except ModelUnavailable as error:
            raise Failure(str(error)) from None
        self._spec = spec
        self._body = encodable(self._api.request(spec, prompt, without))
        self._events: SimpleQueue[object] = SimpleQueue()
        self._lock = threading.Lock()
        self._sockets: list[socket.socket] = []
        self._is_dropped = False
        self.draft = Draft()
        # A request that never arrived, or was turned away, costs nothing.
        self.is_billed = False

    def pieces(self, first_seconds: float, next_seconds: float) -> Iterator[Piece]:
        """Only the model's own output resets the clock: a server's keep-alive lines do not."""
        threading.Thread(target=self._read, name="cingulum-model", daemon=True).start()
        patience: float | None = None
        while True:
            try:
                event = self._events.get(timeout=patience)
            except Empty:
                # Not tried again: whoever waits has waited long enough for this model.
                event = Failure(f"silent for {patience:g} s")
            if event is _DROPPED:
                raise Closed
            if event is _ENDED or isinstance(event, Failure):
                # Past the stop, only the count of tokens is still to come.
                if self.draft.stop:
                    return
                raise event if isinstance(event, Failure) else Failure("the answer was cut off", is_passing=True)
            if event is _SENT:
                patience = first_seconds
            else:
                patience = next_seconds if self.draft.text else max(first_seconds, next_seconds)
            patience = min(patience, threading.TIMEOUT_MAX) or None
            if isinstance(event, Piece):
                yield event

    def drop(self) -> None:
        """Hang up, which also stops a local server from working on. Closing alone would not wake the reader."""
        self._events.put(_DROPPED)
        with self._lock:
            self._is_dropped = True
            while self._sockets:
                with self._sockets.pop() as connection, suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)

    def _read(self) -> None:
        try:
            with _client(self._spec, None, event_hooks={"request": [self._prepare]}) as http:
                for piece in self._api.stream(self._spec, self._secret, self._body, http, self.draft):
                    self._events.put(piece)
            self._events.put(_ENDED)
        except Exception as error:  # noqa: BLE001 - The SDKs do not validate a stream, so a bad one can raise anything.
            self._events.put(self._failure(error))

    def _prepare(self, request: Any) -> None:
        if not self._spec.is_makers:
            for name in [name for name in request.headers if not name.startswith(_NEUTRAL_HEADERS)]:
                del request.headers[name]
            if self._secret:
                request.headers.update(self._api.authorization(self._secret))
        request.extensions["trace"] = self._trace
        self._events.put(_SENT)

    def _trace(self, step: str, details: dict[str, Any]) -> None:
        if step.endswith("send_request_body.started"):
            self.is_billed = True
        elif step.endswith("connect_tcp.complete"):
            with self._lock:
                # A copy, because TLS takes the original over.
                self._sockets.append(details["return_value"].get_extra_info("socket").dup())
            if self._is_dropped:
                self.drop()

    def _failure(self, error: Exception) -> Failure:
        status = getattr(error, "status_code", 0)
        if status >= 300:
            self.is_billed = False
            is_passing = status in (408, 409, 429) or status >= 500
            wait = _retry_after(error.response.headers)  # type: ignore[attr-defined]
            return Failure(f"HTTP {status}: {self._words(error)}", is_passing=is_passing, status=status, wait=wait)
        if not self.is_billed:
            return Failure(f"cannot connect to {self._spec.url}: {self._words(error)}", is_passing=True)
        return Failure(f"the answer broke off: {self._words(error)}", is_passing=True)

    def _words(self, error: Exception) -> str:
        said = getattr(error, "body", None)
        while isinstance(said, dict) and (inner := said.get("error") or said.get("message") or said.get("detail")):
            said = inner
        words = str(said or error.__cause__ or error) or type(error).__name__
        if self._secret:
            # Servers quote a key that they refuse, whole or with its middle starred out.
            words = re.sub(r"[\w-]{0,20}\*{3,}[\w-]*", "[key]", words.replace(self._secret, "[key]"))
        return " ".join("".join(c if c.isprintable() else " " for c in words[:_LONGEST_REASON]).split())


def template_takes_tools(spec: Spec) -> bool | None:
    """llama.cpp drops tools and their results in silence if the model's template has no place for them.

    None if the server cannot say just now; the request that follows reports why.
    """
    with suppress(ImportError):
        import httpx2

        with suppress(httpx2.HTTPError, httpx2.InvalidURL, ModelUnavailable), _client(spec, _PROBE_SECONDS) as http:
            headers = {"authorization": f"Bearer {secret}"} if (secret := spec.secret()) else {}
            which = {"model": spec.model} if spec.model else {}
            response = http.get(f"{spec.url.removesuffix('/v1')}/props", params=which, headers=headers)
            with suppress(ValueError, LookupError, TypeError):
                return bool(response.json()["chat_template_caps"]["supports_tools"])
            return None if response.status_code == 503 else True
    return None


def _client(spec: Spec, seconds: float | None, **options: Any) -> "httpx2.Client":
    import httpx2

    return httpx2.Client(
        timeout=httpx2.Timeout(seconds, connect=seconds or CONNECT_SECONDS),
        verify=_certificates(),
        # A redirect would carry the key along, and a proxy cannot reach this machine's loopback.
        follow_redirects=False,
        trust_env=not spec.is_local,
        **options,
    )


@cache
def _certificates() -> "SSLContext":
    import httpx2

    return httpx2.create_ssl_context()


def _retry_after(headers: Any) -> float | None:
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return None
