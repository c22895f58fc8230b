"""owners: list, move, export, import and erase those whom a server holds."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

import click

from cingulum.cli.common import brain_option, json_option, note, origin, show
from cingulum.cli.places import open_tenants
from cingulum.display.text import plural
from cingulum.errors import InvalidInput

if TYPE_CHECKING:
    from cingulum.tenants.parcel import Carried


@click.group()
@brain_option
@click.pass_context
def owners(context: click.Context, brain: str | None) -> None:
    """List, move, export, import and erase a server's owners. The server may be running."""
    if brain is not None:
        context.default_map = {context.invoked_subcommand or "": {"brain": brain}}


def _command(name: str) -> Callable[[Callable[..., None]], Any]:
    return lambda run: owners.command(name)(brain_option(json_option(run)))


@_command("list")
def list_owners(brain: str | None, as_json: bool) -> None:
    """Each owner, with where their record is and how much it holds."""
    from cingulum.tenants import custody

    with open_tenants(brain) as tenants:
        found = custody.listed(tenants.homes)
    width = max((len(each.name) for each in found), default=0)
    lines = [
        f"{each.name:{width}}  {each.storage}  {each.memories:,} memories, {each.turns:,} turns"
        + ("  (a move is unfinished; run it again)" if each.moving else "")
        for each in found
    ]
    show(found, "\n".join(lines) or "There are no owners yet. Each is made by their token's first call.", as_json)


@_command("move")
@click.argument("owner")
@click.option("--to", required=True, type=click.Choice(["shared", "folder"]), help="Where their record goes.")
def move(owner: str, to: Literal["shared", "folder"], brain: str | None, as_json: bool) -> None:
    """Move an owner between the shared record and a record of their own."""
    from cingulum.tenants import custody

    with open_tenants(brain) as tenants:
        rows = custody.move(tenants.homes, owner, to)
    where = "the shared record" if to == "shared" else "a record of their own"
    said = f"Moved {owner} to {where}: {plural(rows, 'row')}, verified." if rows else f"{owner} is in {where}."
    show({"owner": owner, "storage": to, "rows": rows}, said, as_json)


@_command("export")
@click.argument("owner")
@click.argument("folder")
def export(owner: str, folder: str, brain: str | None, as_json: bool) -> None:
    """Write all that is held on an owner as a brain folder."""
    from cingulum.intake import gate
    from cingulum.tenants import parcel

    with open_tenants(brain) as tenants:
        done = parcel.export(tenants, owner, gate.path(folder, "the export"))
    _report(done, f"Exported {owner} to {folder}. It opens as a brain, and `owners import` takes edits back.", as_json)


@_command("import")
@click.argument("owner")
@click.argument("folder")
def take_in(owner: str, folder: str, brain: str | None, as_json: bool) -> None:
    """Make an owner of a brain folder, or take back the edits to their export."""
    from cingulum.intake import gate
    from cingulum.tenants import parcel

    with open_tenants(brain) as tenants:
        done = parcel.take_in(tenants, owner, gate.path(folder, "the import"))
    edits = f"{done.edited:,} edited, {done.added:,} added, {done.forgotten:,} forgotten"
    whole = f"Imported {owner} whole: {plural(done.rows, 'row')}. " if done.rows else ""
    _report(done, f"{whole}Memories from Markdown: {edits}. Other files: {done.files:,}.", as_json)


@_command("erase")
@click.argument("owner")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def erase(owner: str, yes: bool, brain: str | None, as_json: bool) -> None:
    """Remove an owner and their tokens from every file. This cannot be undone."""
    from cingulum.store import archive
    from cingulum.tenants import custody

    if not yes and origin() != "person":
        raise InvalidInput("erasing an owner cannot be undone; add --yes")
    if not yes and click.prompt(f"This cannot be undone. Type {owner} to erase them", err=True) != owner:
        raise InvalidInput("that is another name, so nothing was erased")
    with open_tenants(brain) as tenants:
        revoked = custody.erase(tenants, owner)
    show({"owner": owner, "tokens": revoked}, f"Erased {owner}, with {plural(revoked, 'token')}.", as_json)
    note(*(f"Out of reach: {path}" for path in archive.kept_in(tenants.folder)))


def _report(done: "Carried", said: str, as_json: bool) -> None:
    show(done, said, as_json)
    if not as_json:
        note(*done.problems)


COMMANDS = (owners,)
