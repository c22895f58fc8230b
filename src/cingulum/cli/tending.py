"""pin, link and entities."""

from collections.abc import Sequence

import click

from cingulum.cli.common import (
    all_scopes_option,
    brain_option,
    json_option,
    one_of,
    open_brain,
    require_person,
    scope_option,
    show,
    show_done,
)
from cingulum.cognition.scopes import EVERY
from cingulum.display import tending
from cingulum.errors import InvalidInput
from cingulum.records import LinkType


@click.command()
@click.argument("id")
@click.option("--off", is_flag=True, help="Unpin it.")
@brain_option
@json_option
def pin(id: str, off: bool, brain: str | None, as_json: bool) -> None:
    """Make a memory core: verified, always loaded, and never fading."""
    require_person("core memories are a person's to choose")
    with open_brain(brain) as opened:
        operation = opened.review.unpin(id) if off else opened.review.pin(id)
    show_done(operation, f"{'Unpinned' if off else 'Pinned'} {id}.", as_json)


@click.command()
@click.argument("source")
@click.argument("type", type=one_of(LinkType))
@click.argument("target")
@click.option("--weight", type=float, default=1.0, help="Above 0, and at most 1.")
@brain_option
@json_option
def link(source: str, type: LinkType, target: str, weight: float, brain: str | None, as_json: bool) -> None:
    """State how one memory bears on another."""
    with open_brain(brain) as opened:
        show_done(opened.link(source, type, target, weight), "Linked them.", as_json)


@click.command()
@click.argument("name", default="")
@click.option("--merge", nargs=2, metavar="ID ID", help="These two are one.")
@click.option("--split", metavar="ID", help="Take it apart into what it was merged from.")
@click.option("--memory", multiple=True, metavar="ID", help="With --split: this memory is of someone else.")
@click.option("--limit", "-n", type=int, default=20, help="The most to list.")
@scope_option
@all_scopes_option
@brain_option
@json_option
def entities(
    name: str,
    merge: tuple[str, str] | None,
    split: str | None,
    memory: Sequence[str],
    limit: int,
    scope: str | None,
    all_scopes: bool,
    brain: str | None,
    as_json: bool,
) -> None:
    """List the people and things that memories name, or say which are the same."""
    if (merge and split) or (memory and not split):
        raise InvalidInput("give either --merge, or --split with any --memory")
    with open_brain(brain) as opened:
        if merge:
            show_done(opened.entities.merge(*merge), "Merged them.", as_json)
        elif split:
            show_done(opened.entities.split(split, *memory), "Split it.", as_json)
        else:
            found = opened.entities.find(name, scope=EVERY if all_scopes else scope, limit=limit)
            listed = "\n".join(tending.entity(each, scope=all_scopes) for each in found)
            show(
                found, listed or ("None." if all_scopes else "None in this scope; --all-scopes looks further."), as_json
            )


COMMANDS = (pin, link, entities)
