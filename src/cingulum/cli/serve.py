"""serve."""

import logging
import signal

import click

from cingulum.cli.common import brain_option, note
from cingulum.cli.places import open_tenants
from cingulum.errors import InvalidInput

PORT = 8737


@click.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", default=PORT, type=click.IntRange(0, 65535), help="0 takes any that is free.")
@click.option("--quiet", "-q", is_flag=True, help="Log only what goes wrong.")
@brain_option
def serve(host: str, port: int, quiet: bool, brain: str | None) -> None:
    """Serve the JSON API and MCP over HTTP, to whoever has a token."""
    try:
        from cingulum.server.guard import LOOPBACK
        from cingulum.server.server import Server
    except ImportError as error:
        raise InvalidInput(f'serving needs {error.name}: pip install ".[server]" in a clone') from error
    from cingulum.store import tokens

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("cingulum.server").setLevel(logging.WARNING if quiet else logging.INFO)
    with open_tenants(brain, creates=True) as tenants:
        server = Server(tenants, host, port)
        # uvicorn raises the signal again once it has stopped, which would end the process with the brains open.
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, lambda *_: server.stop())
        if host not in LOOPBACK:
            note("Other machines can reach this. Put TLS in front of it, and list its names in server.hosts.")
        if all(each.revoked_at for each in tokens.listed(tenants.database)):
            note("Nobody has a token yet. Make one with `cingulum tokens create`.")
        print(f"Serving on {server.url}", flush=True)
        tenants.tend()
        server.run()


COMMANDS = (serve,)
