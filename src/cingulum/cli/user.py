"""user and gaps."""

from typing import Literal

import click

from cingulum.cli.common import all_scopes_option, brain_option, json_option, open_brain, scope_option, show, show_done
from cingulum.cognition.scopes import EVERY


@click.command()
@click.argument("request", nargs=-1)
@click.option("--only", "sort", type=click.Choice(["taste", "wish", "knowledge", "mood"]), help="List only these.")
@click.option("--drop", metavar="ID", help="Take one out of the picture. Its source stays.")
@scope_option
@all_scopes_option
@brain_option
@json_option
def user(
    request: tuple[str, ...],
    sort: Literal["taste", "wish", "knowledge", "mood"] | None,
    drop: str | None,
    scope: str | None,
    all_scopes: bool,
    brain: str | None,
    as_json: bool,
) -> None:
    """Show what you have said of your tastes, wishes, knowledge and mood, or what of it bears on a request."""
    from cingulum.mind.user_model.user import listed

    with open_brain(brain, embeds=bool(request)) as opened:
        if drop is not None:
            show_done(opened.user.drop(drop), "Dropped.", as_json)
            return
        scope = EVERY if all_scopes else scope
        traits = opened.user.bearing_on(" ".join(request), scope=scope) if request else opened.user.traits(scope=scope)
        traits = [each for each in traits if sort in (None, each.sort)]
        show(traits, listed(traits), as_json)


@click.command()
@click.option("--closed", is_flag=True, help="Also list those that were answered or dismissed.")
@click.option("--search", is_flag=True, help="First search thoroughly for each one's answer.")
@click.option("--dismiss", metavar="ID", help="Never ask this one.")
@scope_option
@all_scopes_option
@brain_option
@json_option
def gaps(
    closed: bool,
    search: bool,
    dismiss: str | None,
    scope: str | None,
    all_scopes: bool,
    brain: str | None,
    as_json: bool,
) -> None:
    """List the questions that memory has failed to answer more than once."""
    from cingulum.mind.curiosity.gaps import listed

    with open_brain(brain) as opened:
        if dismiss is not None:
            show_done(opened.gaps.dismiss(dismiss), "Dismissed.", as_json)
            return
        scope = EVERY if all_scopes else scope
        found = opened.gaps.search(scope=scope) if search else ()
        shown = [*(() if closed else found), *opened.gaps.list(scope=scope, closed=closed)]
        show(shown, listed(shown), as_json)


COMMANDS = (user, gaps)
