"""`cingulum serve` and `cingulum tokens`."""

import logging
import signal
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from cingulum import settings
from cingulum.api.calls import ROLES
from cingulum.cli.common import brain_option, json_option, note, show
from cingulum.errors import InvalidInput

if TYPE_CHECKING:
    from cingulum.store.tokens import Token
    from cingulum.tenants import Tenants

PORT = 8737


def _tenants(folder: str | None) -> "Tenants":
    from cingulum.tenants import Tenants

    if "://" in (folder or settings.default_location()):
        raise InvalidInput("this works on the server's own folder, so run it on that machine")
    from cingulum.opening import open

    return Tenants(folder or settings.default_folder(), opener=open)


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
    with _tenants(brain) as tenants:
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


@click.group("tokens")
@brain_option
@click.pass_context
def tokens_group(context: click.Context, brain: str | None) -> None:
    """Create, list and revoke a server's tokens."""
    if brain is not None and context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"brain": brain}}


@tokens_group.command()
@click.argument("owner", default="local")
@click.option("--role", type=click.Choice(ROLES), default="agent", help="What it may do.")
@click.option("--org", "organisations", multiple=True, metavar="NAME", help="An organisation of theirs. Repeatable.")
@click.option("--label", default="", help="What it is for, such as a machine's name.")
@brain_option
@json_option
def create(owner: str, role: str, organisations: tuple[str, ...], label: str, brain: str | None, as_json: bool) -> None:
    """Make a token for OWNER, and show it once. The owner `local` is this folder's own brain."""
    from cingulum.intake.gate import Gate
    from cingulum.store import tokens
    from cingulum.tenants import checked_name

    if checked_name(owner) in map(checked_name, organisations):
        raise InvalidInput(f"{owner} cannot be their own organisation")
    with _tenants(brain) as tenants:
        label = " ".join(Gate().clean(label, "the label").split())
        token, secret = tokens.create(tenants.database, owner, role, organisations, label)
    if not as_json:
        note(f"Made {_line(token)}. It is not shown again:")
    show({**asdict(token), "token": secret}, secret, as_json)


@tokens_group.command("list")
@click.argument("owner", required=False)
@brain_option
@json_option
def list_tokens(owner: str | None, brain: str | None, as_json: bool) -> None:
    """Everybody's tokens, or OWNER's."""
    from cingulum.store import tokens

    with _tenants(brain) as tenants:
        found = tokens.listed(tenants.database, owner)
    show(found, "\n".join(map(_line, found)) or "There are no tokens.", as_json)


@tokens_group.command()
@click.argument("id")
@brain_option
@json_option
def revoke(id: str, brain: str | None, as_json: bool) -> None:
    """End a token, named by its id or given whole. Every server refuses it from its next request."""
    from cingulum.intake import gate
    from cingulum.store import tokens

    with _tenants(brain) as tenants:
        whole = tokens.find(tenants.database, id)
        token = tokens.revoke(tenants.database, whole.id if whole else gate.text(id, "the id"))
    show(token, _line(token), as_json)


def _line(token: "Token") -> str:
    parts = [
        f"{token.id}  {token.owner}, {token.role}",
        token.organisations and f"in {' '.join(token.organisations)}",
        token.label and f'"{token.label}"',
        f"revoked {token.revoked_at:%Y-%m-%d}" if token.revoked_at else f"since {token.created_at:%Y-%m-%d}",
    ]
    return ", ".join(str(each) for each in parts if each)


COMMANDS = [serve, tokens_group]
