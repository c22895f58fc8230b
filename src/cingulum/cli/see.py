"""see."""

import sys

import click

from cingulum.cli.common import brain_option, json_option, no_model_option, open_brain, scope_option, show
from cingulum.records import MAX_IMAGE_BYTES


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

    with open_brain(brain, creates=True, embeds=True) as opened:
        source = sys.stdin.buffer.read(MAX_IMAGE_BYTES + 1) if image == "-" else image
        seen = opened.see(source, name=name, scope=scope, use_model=not no_model)
        show(seen, wording.seen(seen), as_json)


COMMANDS = (see,)
