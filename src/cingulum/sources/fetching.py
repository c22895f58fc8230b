"""One bounded GET of the address that a person named, which is led nowhere else."""

import socket
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import httpx2

from cingulum.sources.documents import MAX_DOCUMENT_BYTES, SourceUnavailable

SECONDS = 20.0
MOST_REDIRECTS = 5
_HEADERS = {
    "User-Agent": "cingulum",
    "Accept": "application/atom+xml, application/rss+xml, text/html, text/*;q=0.8, */*;q=0.1",
    "Accept-Encoding": "gzip",
}


class Fetched(NamedTuple):
    body: bytes
    headers: httpx2.Headers
    charset: str | None


class _Watch:
    """Learns where the first request went, and cuts the line at the deadline, however slowly the server drips."""

    def __init__(self) -> None:
        self.address = ""
        self.expired = False
        self._lines: list[socket.socket] = []
        self._timer = threading.Timer(SECONDS, self._cut)
        self._timer.daemon = True
        self._timer.start()

    def __call__(self, event: str, details: Mapping[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            self._lines.append(line := details["return_value"].get_extra_info("socket").dup())
            self.address = self.address or line.getpeername()[0]
            if self.expired:
                self._cut()

    def _cut(self) -> None:
        self.expired = True
        for line in self._lines:
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._timer.cancel()
        for line in self._lines:
            line.close()


def fetch(address: str, conditions: Mapping[str, str]) -> Fetched | None:
    """None if it has not changed."""
    watch, late = _Watch(), f"{address} did not answer in full within {SECONDS:g} seconds"
    try:
        # The environment's proxies and .netrc are left out: nothing of the user's goes with the request.
        with httpx2.Client(headers={**_HEADERS, **conditions}, timeout=SECONDS, trust_env=False) as client:
            fetched = _follow(client, address, watch)
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
        is_late = watch.expired or isinstance(error, httpx2.TimeoutException)
        cause = error if isinstance(error, httpx2.ConnectError) else type(error).__name__
        raise SourceUnavailable(late if is_late else f"{address} cannot be fetched: {cause}") from error
    finally:
        watch.close()
    if watch.expired:
        raise SourceUnavailable(late)
    return fetched


def _follow(client: httpx2.Client, address: str, watch: _Watch) -> Fetched | None:
    url = httpx2.URL(address)
    for _ in range(MOST_REDIRECTS + 1):
        # A redirect goes to the very machine that answered first, so the name cannot be turned to a private one.
        pinned = url.copy_with(host=watch.address) if watch.address else url
        extensions = {"trace": watch, "sni_hostname": url.raw_host.decode()}
        with client.stream("GET", pinned, headers={"Host": url.netloc.decode()}, extensions=extensions) as response:
            if not response.has_redirect_location:
                return _read(response, address)
            target = url.join(response.headers["Location"])
        is_upgrade = (url.scheme, target.scheme, target.port) == ("http", "https", None) and url.port is None
        is_same = (url.scheme, url.port) == (target.scheme, target.port)
        if target.host != url.host or target.userinfo or not (is_same or is_upgrade):
            elsewhere = f"{target.scheme}://{target.netloc.decode()}"[:100]
            raise SourceUnavailable(
                f"{address} redirects to {elsewhere}, which is not followed; add that if you trust it"
            )
        url = target
    raise SourceUnavailable(f"{address} redirects more than {MOST_REDIRECTS} times")


def _read(response: httpx2.Response, address: str) -> Fetched | None:
    if response.status_code == httpx2.codes.NOT_MODIFIED:
        return None
    if response.status_code != httpx2.codes.OK:
        raise SourceUnavailable(f"{address} answered with the status {response.status_code}")
    # Other methods, or gzip twice over, can make gigabytes of one small read.
    if response.headers.get("Content-Encoding", "identity").lower() not in ("gzip", "identity"):
        raise SourceUnavailable(f"{address} is compressed in a way that was not asked for")
    body = bytearray()
    for chunk in response.iter_bytes():
        if len(body) + len(chunk) > MAX_DOCUMENT_BYTES:
            raise SourceUnavailable(f"{address} is over the limit of {MAX_DOCUMENT_BYTES // 1_000_000} MB")
        body += chunk
    return Fetched(bytes(body), response.headers, response.charset_encoding)
