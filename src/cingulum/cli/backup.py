"""backup and restore."""

import click

from cingulum import settings
from cingulum.cli.common import brain_option, json_option, note, open_brain, origin, show
from cingulum.display.text import plural
from cingulum.errors import InvalidInput


@click.command()
@click.argument("file", required=False)
@brain_option
@json_option
def backup(file: str | None, brain: str | None, as_json: bool) -> None:
    """Copy the whole brain into one file, by default in its backups folder. It may be in use meanwhile."""
    from cingulum.opening import is_vacant

    if is_vacant(brain):
        raise InvalidInput(f"there is no brain in {brain or settings.default_location()}")
    with open_brain(brain) as opened:
        done = opened.backup(file)
    note(*done.problems)
    whose = f" of {plural(len(done.owners), 'owner')}" if len(done.owners) > 1 else ""
    advice = "" if file else " It is on the brain's own disk, so copy it to another."
    size = f"{done.bytes / 1e6:,.1f} MB" if done.bytes >= 1e6 else f"{done.bytes / 1e3:,.0f} KB"
    show(done, f"Wrote a backup{whose} to {done.path} ({size}).{advice}", as_json)


@click.command()
@click.argument("file")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before replacing a brain.")
@brain_option
@json_option
def restore(file: str, yes: bool, brain: str | None, as_json: bool) -> None:
    """Bring a backup back. What it replaces is kept, and what was erased since stays erased."""
    from cingulum import opening

    if not yes and not opening.is_vacant(brain):
        if origin() != "person":
            raise InvalidInput("restore replaces the present brain, and there is no terminal to ask at; add --yes")
        if not click.confirm(f"Replace the brain with {file}? A copy of it is kept.", err=True):
            raise InvalidInput("nothing was restored")
    done = opening.restore(file, brain)
    note(*done.problems)
    lines = [f"Restored {done.path} to {done.at.astimezone():%Y-%m-%d %H:%M}."]
    if done.erased:
        lines.append(f"Left out {plural(done.erased, 'item')} erased since then.")
    lines += [f"What it replaced is kept in {path}" for path in done.kept]
    show(done, "\n".join(lines), as_json)


COMMANDS = (backup, restore)
