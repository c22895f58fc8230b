"""Where one owner's tables are, and calls on them that end in time."""

import asyncio
import os
import re
import threading
from collections.abc import Coroutine
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from cingulum.errors import InvalidInput
from cingulum.index.nominees import Unreachable
from cingulum.settings import IndexSettings
from cingulum.store.rows import digest

if TYPE_CHECKING:
    from lancedb import AsyncConnection

T = TypeVar("T")

# LanceDB's own default is gigabytes for each connection, and a server has one for each open brain.
INDEX_CACHE_BYTES = 256 << 20
METADATA_CACHE_BYTES = 16 << 20
REASON_CHARACTERS = 160
# For indexing, compacting or deleting a large table.
TEND_SECONDS = 1800.0


class TooSlow(Unreachable):
    pass


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """Only LanceDB's asynchronous calls can be given up on."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="cingulum-lance-calls", daemon=True).start()
    return loop


def _s3_options(settings: IndexSettings) -> dict[str, str]:
    # The client would retry for minutes. The follower tries again later instead.
    options = {"client_max_retries": "1"}
    key, secret = os.environ.get("AWS_ACCESS_KEY_ID"), os.environ.get("AWS_SECRET_ACCESS_KEY")
    if key and secret:
        options |= {"aws_access_key_id": key, "aws_secret_access_key": secret}
        if token := os.environ.get("AWS_SESSION_TOKEN"):
            options["aws_session_token"] = token
    elif not settings.instance_role:
        raise InvalidInput(
            "an index on S3 needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or index.instance_role = true"
        )
    region = settings.region or os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    if not (region or settings.endpoint):
        raise InvalidInput("an index on S3 needs index.region, or index.endpoint for a server of your own")
    options["aws_region"] = region or "us-east-1"
    if settings.endpoint:
        if not re.fullmatch(r"https?://[^\s/@?#]+/?", settings.endpoint):
            raise InvalidInput("index.endpoint is written https://HOST[:PORT], or with http, and holds no password")
        is_plain = urlsplit(settings.endpoint).scheme == "http"
        options |= {"aws_endpoint": settings.endpoint.rstrip("/"), "allow_http": str(is_plain).lower()}
    return options


class Place:
    """A relative folder in `index.url` is taken from `folder`."""

    def __init__(self, settings: IndexSettings, folder: Path, owner: str) -> None:
        if not settings.seconds:
            raise InvalidInput("index.seconds must be more than 0")
        self._options: dict[str, str] = {}
        if re.fullmatch(r"s3://[a-z0-9][a-z0-9.-]*(/[^\s?#]*)?", settings.url):
            base, self._options = settings.url.rstrip("/"), _s3_options(settings)
        elif "://" in settings.url:
            raise InvalidInput("index.url is a folder or s3://bucket/prefix, and holds no password")
        else:
            base = str((folder / Path(settings.url).expanduser()).absolute())
        try:
            import lancedb  # noqa: F401
        except ImportError as error:
            raise InvalidInput('index.url needs the `lance` extra: pip install ".[lance]" in a clone') from error
        # The digest keeps apart the names that differ only in their punctuation.
        self.url = f"{base}/{re.sub('[^a-z0-9]', '-', owner)}-{digest(owner)}"
        self.seconds = settings.seconds
        self._connection: AsyncConnection | None = None
        self._calls: set[Future[Any]] = set()
        self._closed = False

    async def connection(self) -> "AsyncConnection":
        import lancedb

        if self._connection is None:
            if not self._options:
                Path(self.url).mkdir(mode=0o700, parents=True, exist_ok=True)
            session = lancedb.Session(INDEX_CACHE_BYTES, METADATA_CACHE_BYTES)
            self._connection = await lancedb.connect_async(self.url, storage_options=self._options, session=session)
        return self._connection

    def reconnect(self) -> None:
        """Forget what was cached, since a table may have been made again under the same name."""
        self._connection = None

    async def names(self) -> list[str]:
        return [name async for name in (await self.connection()).list_tables()]

    async def drop(self, name: str) -> None:
        """Deletes every object of the table: all its versions, data and indexes."""
        await (await self.connection()).drop_table(name, ignore_missing=True)

    def drop_all(self) -> None:
        for name in self.call(self.names()):
            self.call(self.drop(name), TEND_SECONDS)
        if not self._options:
            with suppress(OSError):
                Path(self.url).rmdir()

    def call(self, work: Coroutine[Any, Any, T], seconds: float | None = None) -> T:
        seconds = seconds or self.seconds
        if self._closed:
            work.close()
            raise TooSlow(f"LanceDB at {self.url} was not done when the brain closed")
        self._calls.add(future := asyncio.run_coroutine_threadsafe(work, _loop()))
        try:
            return future.result(seconds)
        except (TimeoutError, CancelledError) as error:
            raise TooSlow(f"LanceDB at {self.url} did not answer within {seconds:g} s") from error
        except (OSError, RuntimeError, ValueError) as error:
            reason = " ".join(str(error).split())[:REASON_CHARACTERS]
            raise Unreachable(f"LanceDB at {self.url} failed ({reason})") from error
        finally:
            future.cancel()
            self._calls.discard(future)

    def close(self) -> None:
        self._closed = True
        for future in list(self._calls):
            future.cancel()
