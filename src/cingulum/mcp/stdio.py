"""MCP on standard input, under the limits of any request. The SDK alone would hold a line of any length."""

import json
import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, BinaryIO, cast

import anyio
import anyio.to_thread
from mcp.server import MCPServer
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from mcp.types import INVALID_REQUEST, ErrorData, JSONRPCError

from cingulum.api.codec import check_nesting
from cingulum.errors import InvalidInput, TooLarge
from cingulum.records import MAX_REQUEST_BYTES

# A refused request is not parsed. Clients write its id among the plain fields at its start or its end.
_EDGE_BYTES = 500
_ID = rb'"id"\s*:\s*(-?(?:0|[1-9]\d*)|"[ !#-\[\]-~]*")'
_FIRST_ID, _LAST_ID = re.compile(rb"\s*\{[^{\[]*?" + _ID), re.compile(_ID + rb"[^{}\[\]]*\}\s*\Z")


class StdioServer(MCPServer):
    async def run_stdio_async(self) -> None:
        async def refuse(error: JSONRPCError) -> None:
            await outgoing.send(SessionMessage(error))

        async with stdio_server(cast(Any, _requests(_take_input(), refuse))) as (incoming, outgoing):
            await self._lowlevel_server.run(incoming, outgoing, self._lowlevel_server.create_initialization_options())


def _take_input() -> BinaryIO:
    """No program that a tool starts may read the client's requests."""
    wire = os.fdopen(os.dup(0), "rb", closefd=False)
    os.dup2(nowhere := os.open(os.devnull, os.O_RDONLY), 0)
    os.close(nowhere)
    return wire


async def _requests(wire: BinaryIO, refuse: Callable[[JSONRPCError], Awaitable[None]]) -> AsyncIterator[str]:
    while line := await anyio.to_thread.run_sync(wire.readline, MAX_REQUEST_BYTES + 1):
        end = line[-_EDGE_BYTES:]
        try:
            if len(line) > MAX_REQUEST_BYTES and not line.endswith(b"\n"):
                end = await anyio.to_thread.run_sync(_pass_over, wire, end)
                raise TooLarge(f"a request can have {MAX_REQUEST_BYTES // 10**6} MB")
            check_nesting(line)
        except InvalidInput as error:
            found = _FIRST_ID.match(line[:_EDGE_BYTES]) or _LAST_ID.search(end)
            cause = ErrorData(code=INVALID_REQUEST, message=str(error))
            await refuse(JSONRPCError(jsonrpc="2.0", id=json.loads(found[1]) if found else None, error=cause))
        else:
            yield line.decode(errors="replace")


def _pass_over(wire: BinaryIO, end: bytes) -> bytes:
    """Read to the end of the line, and give its last bytes."""
    while not end.endswith(b"\n") and (more := wire.readline(MAX_REQUEST_BYTES)):
        end = (end + more[-_EDGE_BYTES:])[-_EDGE_BYTES:]
    return end
