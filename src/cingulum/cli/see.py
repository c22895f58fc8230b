"""see and ideas."""

import sys

import click

from cingulum.cli.common import brain_option, json_option, open_brain, scope_option, show
from cingulum.records import MAX_IMAGE_BYTES

no_model_option = click.option("--no-model", is_flag=True, help="Use no language model, even if one is set up.")


@click.command()
@click.argument("image")
@click.option("--name", help="What memories call it. Default: the file's name.")
@no_model_option
@scope_option
@brain_option
@json_option
def see(image: str, name: str | None, no_model: bool, scope: str | None, brain: str | None, as_json: bool) -> None:
    """Keep an image's text and layout as memories. The image itself is not kept. - is standard input."""
    from cingulum.mind.perception import wording

    with open_brain(brain, embeds=True) as opened:
        source = sys.stdin.buffer.read(MAX_IMAGE_BYTES + 1) if image == "-" else image
        seen = opened.see(source, name=name, scope=scope, use_model=not no_model)
        show(seen, wording.seen(seen), as_json)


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


COMMANDS = (see, ideas)
