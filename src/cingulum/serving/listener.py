"""Listening, and stopping."""

import socket

import uvicorn
from starlette.types import ASGIApp

from cingulum.errors import InvalidInput
from cingulum.settings import ServerSettings

BACKLOG = 2048
# Longer than the pause between an agent's calls, and than a proxy's usual minute.
KEEP_ALIVE_SECONDS = 75


class Listener:
    """It takes connections from when it is made, and answers them once it runs. The port 0 is any free one."""

    def __init__(self, app: ASGIApp, host: str, port: int, chosen: ServerSettings) -> None:
        try:
            family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
            self._socket = socket.create_server(address[:2], family=family, backlog=BACKLOG)
        except (OSError, UnicodeError) as error:
            raise InvalidInput(f"cannot listen on {host}:{port}: {getattr(error, 'strerror', error)}") from error
        # Connections inherit it. Without it, each answer's body waits 40 ms behind its headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._socket.getsockname()[1]}"
        config = uvicorn.Config(
            app,
            interface="asgi3",
            ws="none",
            lifespan="on",
            log_config=None,
            log_level="warning",
            access_log=False,
            server_header=False,
            proxy_headers=bool(chosen.proxies),
            forwarded_allow_ips=list(chosen.proxies),
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=round(chosen.stop_seconds),
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        """Until `stop`, or on the main thread a signal. Requests in flight are finished first."""
        with self._socket:
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True
