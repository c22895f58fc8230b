"""What the commands share: options, opening the brain, and printing."""

import gc
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, is_dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from cingulum import settings
from cingulum.cli.places import lacks_brain, require_brain
from cingulum.cognition.dates import parse_moment
from cingulum.display.text import harmless
from cingulum.errors import InvalidInput
from cingulum.records import MAX_BODY_BYTES, MAX_REQUEST_BYTES, Progress

if TYPE_CHECKING:
    from cingulum.brain import Brain
    from cingulum.intake.gate import Who

brain_option = click.option(
    "--brain", metavar="PLACE", help="A folder or an address. Default: CINGULUM_HOME, or the data folder."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
scope_option = click.option("--scope", help='A path such as acme:web; "" is global. Default: this git project.')
all_scopes_option = click.option("--all-scopes", "-a", is_flag=True, help="Look in every project.")
closed_option = click.option("--closed", is_flag=True, help="List those that are over too.")
no_model_option = click.option("--no-model", is_flag=True, help="Use no language model, even if one is set up.")


def one_of(choices: Any) -> "click.Choice[str]":
    return click.Choice(get_args(choices))


def piped_body() -> str:
    if len(body := sys.stdin.read(MAX_REQUEST_BYTES + 1)) > MAX_REQUEST_BYTES:
        raise InvalidInput(f"a body can have {MAX_BODY_BYTES // 1000} KB, and this one has more")
    return body.removeprefix("\ufeff")


def origin() -> "Who":
    """Only a person at a terminal certifies what they type."""
    return "person" if sys.stdin and sys.stdin.isatty() else "agent"


def require_person(what: str) -> None:
    if origin() != "person":
        raise InvalidInput(f"{what}, so it needs a person at a terminal")


def open_brain(
    folder: str | None, *, creates: bool = False, embeds: bool = False, model: Sequence[str] = ()
) -> "Brain":
    """`creates` is for a command that adds something, and so may be a brain's first."""
    if not creates:
        require_brain(folder)
    is_new = creates and lacks_brain(folder)
    # Modules live until the end, so sweeping them for garbage only slows the start and the exit.
    gc.disable()
    if embeds and "://" not in (folder or settings.default_location()):
        from cingulum.models.embedder import preload

        preload(settings.load(Path(os.path.expanduser(folder or settings.default_folder()))).embedder.model)  # noqa: PTH111
    from cingulum.opening import open

    gc.freeze()
    gc.enable()
    brain = open(folder, project=Path.cwd(), model=model or None, actor=origin())
    if is_new:
        note(f"Made a new brain in {brain.path}.")
    return brain


def moment(text: str | None, option: str, *, end: bool = False) -> datetime | None:
    return None if text is None else parse_moment(text, datetime.now().astimezone(), option, end=end)


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return value.isoformat()


def show(result: object, text: str, as_json: bool) -> None:
    print(json.dumps(result, default=_plain) if as_json else harmless(text))


def show_done(operation: str | None, did: str, as_json: bool) -> None:
    said = f"{did} `cingulum undo` takes it back." if operation else "It was so already."
    show({"operation": operation}, said, as_json)


def note(*lines: object) -> None:
    for line in lines:
        print(harmless(str(line)), file=sys.stderr)


def complain(message: str) -> None:
    note(f"cingulum: {' '.join(message.split())}")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage at a terminal; elsewhere, a line for each tenth of a long one."""
    from rich import progress

    from cingulum.cli.drawing import Console

    console = Console(stderr=True)
    stages: dict[str, progress.TaskID] = {}
    tenths: dict[str, int] = {}
    # A stage may name a file, in which brackets are no markup.
    columns = progress.TextColumn("{task.description}", markup=False), *progress.Progress.get_default_columns()[1:]
    with progress.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage)
            bars.update(stages[stage], completed=done, total=total)
            tenth = 10 * done // max(total, 1)
            if (
                not console.is_terminal
                and tenth > tenths.get(stage, 0)
                and (bars.tasks[stages[stage]].elapsed or 0) > 2
            ):
                tenths[stage] = tenth
                note(f"{stage}: {10 * tenth}%")

        yield report
