"""Requests to one server: kept-alive connections, time-outs, and a few retries under one idempotency key."""

import random
import secrets
import ssl
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import IO, Self
from urllib.parse import quote

import httpx2
from pydantic import TypeAdapter, ValidationError

from cingulum.api import wire
from cingulum.errors import Busy, Error, InvalidInput, ModelUnavailable, StorageError, TooLarge, Unauthorized
from cingulum.records import MAX_REQUEST_BYTES
from cingulum.remote.address import Address

FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 5.0
# Under a server's own five, so that a connection is seldom closed just as it is used.
KEEP_ALIVE_SECONDS = 4.0
CHUNK_BYTES = 1 << 20
_PASSING_STATUSES = (429, 502, 503, 504)
_WHOAMI = "whoami"
# A key costs the server two commits, which these calls, made for every message, can do without.
_HARMLESS_TWICE = frozenset({"perceive", "warn", "audit", "extraction.offer"})
# What a proxy means when it answers in the server's place.
_FOREIGN_ERRORS: dict[int, type[Error]] = {401: Unauthorized, 413: TooLarge, 429: Busy}


@dataclass(frozen=True, slots=True)
class Patience:
    """`seconds` is the wait for an answer, and `long_seconds` that for work such as an import or a night's sleep."""

    connect_seconds: float = 5.0
    seconds: float = 60.0
    long_seconds: float = 3600.0
    retries: int = 3


class Line:
    def __init__(self, address: Address, token: str, actor: str, patience: Patience) -> None:
        self.address = address
        self._patience = patience
        headers = {"Authorization": f"Bearer {token}", wire.ACTOR: "person" if actor == "person" else "agent"}
        if address.owner:
            headers[wire.OWNER] = quote(address.owner)
        is_plain = address.server.startswith("http://")
        try:
            self._client = httpx2.Client(
                headers=headers,
                follow_redirects=False,
                limits=httpx2.Limits(max_keepalive_connections=64, keepalive_expiry=KEEP_ALIVE_SECONDS),
                # A proxy named in the environment would be shown a plain request, and take it off this machine.
                trust_env=not is_plain,
                # Loading certificates takes longer than a call, and plain http uses none.
                verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if is_plain else True,
            )
        except (OSError, ValueError, ImportError, httpx2.InvalidURL) as error:
            raise InvalidInput("the proxy or certificates that the environment names cannot be used") from error

    def send(
        self,
        name: str,
        body: bytes | IO[bytes],
        *,
        scope: str = "",
        query: Mapping[str, str] | None = None,
        is_long: bool = False,
        into: IO[bytes] | None = None,
    ) -> httpx2.Response:
        """A successful response, whose body is read, or else written `into` a file."""
        if self._client.is_closed:
            raise InvalidInput("the brain is closed")
        if isinstance(body, bytes) and len(body) > MAX_REQUEST_BYTES:
            raise TooLarge(f"a request can have {MAX_REQUEST_BYTES // 10**6} MB, and this one has more")
        headers = {wire.SCOPE: quote(scope)} if scope else {}
        if name not in _HARMLESS_TWICE:
            headers[wire.KEY] = secrets.token_hex(16)
        patience = self._patience
        timeout = httpx2.Timeout(
            patience.long_seconds if is_long else patience.seconds, connect=patience.connect_seconds
        )
        tries = 0
        while True:
            pause = FIRST_PAUSE_SECONDS * 3**tries * random.uniform(0.7, 1.3)
            try:
                response = self._exchange(name, body, headers, query, timeout, into)
            except httpx2.RequestError as error:
                failure: Error = StorageError(f"cannot reach {self.address.server}: {_cause(error)}")
                # The server may be at work on it still, and the caller has waited long enough.
                may_pass = not isinstance(error, httpx2.ReadTimeout | httpx2.WriteTimeout)
            else:
                if response.is_success:
                    return response
                failure, may_pass = self._refusal(response), response.status_code in _PASSING_STATUSES
                if (asked := response.headers.get("Retry-After", "")).isdecimal():
                    pause = max(pause, int(asked))
            if not may_pass or tries >= patience.retries or pause > LONGEST_PAUSE_SECONDS:
                raise failure
            time.sleep(pause)
            tries += 1

    def identity(self) -> wire.Identity:
        try:
            return TypeAdapter(wire.Identity).validate_json(self.send(_WHOAMI, b"").content)
        except ValidationError:
            raise StorageError(f"{self.address.server} is not a Cingulum server") from None

    def close(self) -> None:
        self._client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _exchange(
        self,
        name: str,
        body: bytes | IO[bytes],
        headers: Mapping[str, str],
        query: Mapping[str, str] | None,
        timeout: httpx2.Timeout,
        into: IO[bytes] | None,
    ) -> httpx2.Response:
        if isinstance(body, bytes):
            kind = {"Content-Type": "application/json"}
        else:
            kind = {"Content-Type": "application/octet-stream", "Content-Length": str(body.seek(0, 2))}
            body.seek(0)
        with self._client.stream(
            "GET" if name == _WHOAMI else "POST",
            f"{self.address.server}{wire.PREFIX}{name}",
            content=body if isinstance(body, bytes) else iter(partial(body.read, CHUNK_BYTES), b""),
            params=query,
            headers={**headers, **kind},
            timeout=timeout,
        ) as response:
            if into is None or not response.is_success:
                response.read()
            else:
                into.truncate(into.seek(0))
                into.writelines(response.iter_bytes())
        return response

    def _refusal(self, response: httpx2.Response) -> Error:
        server, status = self.address.server, response.status_code
        if 300 <= status < 400:
            return StorageError(f"{server} redirects elsewhere, and a token follows no redirect; use the new address")
        foreign = _FOREIGN_ERRORS.get(status, StorageError)(f"{server} answered with status {status}")
        error = wire.read_error(response.content) or foreign
        # Its advice on settings would be taken for advice about this machine.
        return type(error)(f"on the server, {error}") if isinstance(error, ModelUnavailable) else error


def _cause(error: httpx2.RequestError) -> str:
    if isinstance(error, httpx2.TimeoutException):
        return "it did not answer in time"
    return " ".join(str(error).split()) if isinstance(error, httpx2.ConnectError) else "the connection broke"
