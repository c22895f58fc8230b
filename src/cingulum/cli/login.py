"""login and logout."""

import shutil
import sys
from pathlib import Path

import click

from cingulum.cli.common import json_option, origin, show
from cingulum.remote.address import Address

LONGEST_LINE = 1000


@click.command()
@click.argument("url")
@json_option
def login(url: str, as_json: bool) -> None:
    """Check a server's token, and keep it in a file that only you can read. It is asked for, or read from a pipe."""
    from cingulum.hooks.quarters import FOLDER, NOTES
    from cingulum.hooks.recorder import BOOKMARKS
    from cingulum.remote import logins
    from cingulum.remote.line import Line, Patience

    address = Address(url)
    if origin() == "person":
        token = logins.checked(click.prompt(f"Token for {address.server}", hide_input=True, err=True))
    else:
        token = logins.checked(sys.stdin.readline(LONGEST_LINE) if sys.stdin else "")
    with Line(address, token, "person", Patience()) as line:
        who = line.identity()
    if logins.kept(address).get("owner", who.owner) != who.owner:
        # What the hooks have yet to capture was said as the other owner.
        for name in (NOTES, BOOKMARKS):
            shutil.rmtree(Path(address.folder, FOLDER, name), ignore_errors=True)
    path = logins.keep(address, token, who.owner)
    lines = [
        f"Logged in to {address.server} as {who.owner}, with the role {who.role}. The token is in {path}.",
        *([f"Organisations: {', '.join(who.organisations)}."] if who.organisations else []),
        f"To use it, pass --brain {address} or set CINGULUM_HOME to that.",
    ]
    show(who, "\n".join(lines), as_json)


@click.command()
@click.argument("url")
@json_option
def logout(url: str, as_json: bool) -> None:
    """Delete this machine's copy of a server's token."""
    from cingulum.remote import logins

    address = Address(url)
    was_kept = logins.drop(address)
    done = "The token is deleted here. It stays valid until `cingulum tokens revoke` on the server."
    show({"deleted": was_kept}, done if was_kept else f"No token is kept for {address.server}.", as_json)


COMMANDS = (login, logout)
