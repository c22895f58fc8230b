"""core."""

from pathlib import Path

import click

from cingulum.cli.common import brain_option, json_option, open_brain, require_person, show
from cingulum.errors import NotFound


@click.command()
@click.argument("name", required=False)
@click.option("--set", "file", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Keep this file.")
@click.option("--remove", is_flag=True, help="Remove what was kept.")
@brain_option
@json_option
def core(name: str | None, file: Path | None, remove: bool, brain: str | None, as_json: bool) -> None:
    """Show the identity and core knowledge, or keep NAME, such as `identity`, where every server sees it."""
    from cingulum.files import encodings
    from cingulum.files.core import IDENTITY

    if file or remove:
        if name is None or (file and remove):
            raise click.UsageError("give a NAME, with either --set or --remove")
        require_person("the identity and core knowledge go into every prompt")
    with open_brain(brain) as opened:
        if name is not None and (file or remove):
            opened.core.write(name, encodings.decode(file.read_bytes()) if file else "")
        texts = {IDENTITY: opened.core.identity(), **opened.core.documents()}
    texts = {its: text for its, text in texts.items() if text and name in (None, its)}
    if name is not None and not (texts or file or remove):
        raise NotFound(f"no core document is named {name!r}")
    show(texts, "\n\n".join(f"[{its}]\n{text}" for its, text in texts.items()) or "There is none.", as_json)


COMMANDS = (core,)
