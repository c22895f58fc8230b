"""analogy, insight and ideas: the faculties that work on a problem."""

import click

from cingulum.cli.common import (
    all_scopes_option,
    brain_option,
    json_option,
    no_model_option,
    note,
    open_brain,
    scope_option,
    show,
)
from cingulum.cognition.scopes import EVERY


@click.command()
@click.argument("problem", nargs=-1, required=True)
@click.option("--limit", "-n", default=3, help="The most to show.")
@scope_option
@all_scopes_option
@brain_option
@json_option
def analogy(
    problem: tuple[str, ...], limit: int, scope: str | None, all_scopes: bool, brain: str | None, as_json: bool
) -> None:
    """Find a past problem of the same shape in another domain, and its solution. Say what happens, and why."""
    from cingulum.mind.analogy import wording

    with open_brain(brain, embeds=True) as opened:
        found = opened.analogies(" ".join(problem), limit, scope=EVERY if all_scopes else scope)
        show(found, wording.listed(found), as_json)
        if as_json:
            note(*found.degraded)


@click.command()
@click.argument("problem", nargs=-1, required=True)
@click.option("--limit", "-n", default=3, help="The most memories to show, and the most words.")
@scope_option
@all_scopes_option
@brain_option
@json_option
def insight(
    problem: tuple[str, ...], limit: int, scope: str | None, all_scopes: bool, brain: str | None, as_json: bool
) -> None:
    """When recall stalls, follow each cue of a problem through memory, and show where they meet."""
    from cingulum.mind.insight import wording

    with open_brain(brain, embeds=True) as opened:
        found = opened.insight(" ".join(problem), limit, scope=EVERY if all_scopes else scope)
        show(found, wording.listed(found), as_json)


@click.command()
@click.argument("topic", nargs=-1, required=True)
@click.option("--limit", "-n", default=6, help="The most ideas.")
@click.option("--constraint", "-c", "constraints", multiple=True, help='Such as "no new dependencies". Repeat it.')
@no_model_option
@scope_option
@brain_option
@json_option
def ideas(
    topic: tuple[str, ...],
    limit: int,
    constraints: tuple[str, ...],
    no_model: bool,
    scope: str | None,
    brain: str | None,
    as_json: bool,
) -> None:
    """Draw ideas on a topic from pairs of distant memories. Nothing is stored."""
    from cingulum.mind.creativity import wording

    with open_brain(brain, embeds=True) as opened:
        found = opened.ideas(" ".join(topic), limit, constraints=constraints, scope=scope, use_model=not no_model)
        show(found, wording.listed(found), as_json)


COMMANDS = (analogy, insight, ideas)
