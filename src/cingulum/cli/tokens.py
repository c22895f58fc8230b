"""tokens: create, list and revoke those of a server."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from cingulum.api.calls import ROLES
from cingulum.cli.common import brain_option, json_option, note, show
from cingulum.cli.places import open_tenants
from cingulum.errors import InvalidInput

if TYPE_CHECKING:
    from cingulum.store.tokens import Token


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
    with open_tenants(brain, creates=True) as tenants:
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

    with open_tenants(brain) as tenants:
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

    with open_tenants(brain) as tenants:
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


COMMANDS = (tokens_group,)
