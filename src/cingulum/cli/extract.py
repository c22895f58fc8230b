"""extract."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cingulum.cli.common import brain_option, json_option, note, open_brain, progress_bars, scope_option, show
from cingulum.display.tending import extracted
from cingulum.errors import InvalidInput
from cingulum.records import MAX_REQUEST_BYTES

if TYPE_CHECKING:
    from cingulum.brain import Brain


def _story(name: str) -> str:
    from cingulum.files.encodings import decode

    if name == "-":
        if sys.stdin.isatty():
            note("Tell the story, and end it with Ctrl-D.")
        data = sys.stdin.buffer.read(MAX_REQUEST_BYTES + 1)
    else:
        with Path(name).expanduser().open("rb") as file:
            data = file.read(MAX_REQUEST_BYTES + 1)
    if len(data) > MAX_REQUEST_BYTES:
        raise InvalidInput(f"a story can have {MAX_REQUEST_BYTES // 1_000_000} MB")
    return decode(data)


def _requested(brain: "Brain", session: str) -> str:
    session = brain.read(session, limit=1).session.id
    brain.extraction.request(session)
    return session


@click.command()
@click.argument("session", required=False)
@click.option("--story", metavar="FILE", help="Shelve your own account of something, and read that. - is stdin.")
@click.option("--retry", is_flag=True, help="Try again now what has failed.")
@click.option("--model", multiple=True, metavar="SPEC", help="Use this model, if no background model is set.")
@scope_option
@brain_option
@json_option
def extract(
    session: str | None,
    story: str | None,
    retry: bool,
    model: tuple[str, ...],
    scope: str | None,
    brain: str | None,
    as_json: bool,
) -> int:
    """Have a language model draw memories from a session, a story, or whatever is due in the queue."""
    if story is not None and session is not None:
        raise InvalidInput("name either a session or a story")
    if story is None and scope is not None:
        raise InvalidInput("--scope is for a story; a session has its own")
    with open_brain(brain, creates=story is not None, model=model) as opened:
        opened.extraction.require_model()
        if story is not None:
            session = opened.extraction.tell(_story(story), scope=scope)
        elif session is not None:
            session = _requested(opened, session)
        if retry:
            opened.extraction.retry(session)
        with progress_bars() as progress:
            report = opened.extraction.run(session, progress=progress)
        problems = opened.extraction.problems()
    note(*report.failures, *report.degraded, *problems)
    show(report, extracted(report), as_json)
    return 1 if report.failures else 0


COMMANDS = (extract,)
