"""predict."""

import click

from cingulum.cli.common import brain_option, json_option, open_brain, scope_option, show


@click.command()
@click.argument("commands", nargs=-1, required=True)
@click.option("--compare", is_flag=True, help="Take the commands as alternatives, not as the steps of a plan.")
@click.option("--session", help="Take this session's latest steps as the context.")
@scope_option
@brain_option
@json_option
def predict(
    commands: tuple[str, ...], compare: bool, session: str | None, scope: str | None, brain: str | None, as_json: bool
) -> None:
    """Say how likely commands are to work here, from how they went before. Quote each one. Nothing is run."""
    from cingulum.mind.world_model import wording

    with open_brain(brain) as opened:
        if compare:
            ranked = opened.world.compare(commands, session=session, scope=scope)
            show(ranked, wording.comparison(ranked), as_json)
        else:
            plan = opened.world.chain(commands, session=session, scope=scope)
            show(plan, wording.forecast(plan), as_json)


COMMANDS = (predict,)
